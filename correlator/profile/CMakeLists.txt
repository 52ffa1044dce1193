loopcorr_stage(profile lc_match PkgConfig::jansson m)
