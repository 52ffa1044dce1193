loopcorr_stage(advice lc_cost)
