loopcorr_stage(match lc_flow lc_source)
