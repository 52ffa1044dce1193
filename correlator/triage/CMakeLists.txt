loopcorr_stage(triage lc_experiment lc_diff)
