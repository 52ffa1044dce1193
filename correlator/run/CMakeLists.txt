get_property(earlier_stages GLOBAL PROPERTY LOOPCORR_STAGES)
loopcorr_stage(run ${earlier_stages})
