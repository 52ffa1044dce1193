loopcorr_stage(experiment lc_sampler lc_diff)
