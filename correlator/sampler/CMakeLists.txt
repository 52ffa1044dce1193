loopcorr_stage(sampler lc_process lc_profile)
