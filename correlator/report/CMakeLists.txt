loopcorr_stage(report lc_analysis)
