loopcorr_stage(base Threads::Threads m)
