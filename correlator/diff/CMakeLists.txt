loopcorr_stage(diff lc_analysis)
