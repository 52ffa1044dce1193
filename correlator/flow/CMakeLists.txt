loopcorr_stage(flow lc_image lc_isa)
