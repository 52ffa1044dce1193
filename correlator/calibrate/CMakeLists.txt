loopcorr_stage(calibrate lc_process lc_model)
