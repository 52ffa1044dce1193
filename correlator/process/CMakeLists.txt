loopcorr_stage(process lc_source)
