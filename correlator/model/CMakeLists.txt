loopcorr_stage(model lc_cpu lc_profile)
