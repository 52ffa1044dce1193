loopcorr_stage(suite lc_base PkgConfig::jansson)
