loopcorr_stage(model lc_base lc_cpu lc_isa)
