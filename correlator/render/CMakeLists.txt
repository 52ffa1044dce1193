get_property(earlier_stages GLOBAL PROPERTY LOOPCORR_STAGES)
loopcorr_stage(render ${earlier_stages} PkgConfig::jansson)
