loopcorr_stage(analysis lc_advice)
