loopcorr_stage(model lc_flow)
