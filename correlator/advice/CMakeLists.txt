loopcorr_stage(advice lc_model)
