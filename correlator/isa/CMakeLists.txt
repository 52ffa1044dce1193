loopcorr_stage(isa lc_base lc_cpu ${ZYDIS_LIBRARY})
