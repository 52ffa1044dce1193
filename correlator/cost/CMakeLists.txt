loopcorr_stage(cost lc_model lc_profile)
