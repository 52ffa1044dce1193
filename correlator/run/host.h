// What a profile says of where it was recorded.
#pragma once

#include "profile/profile.h"

// It takes a millisecond to measure the clock rate, which is best done on a core that is warm.
struct lc_profile_machine lc_host_describe(struct lc_arena *arena);

// How often a thread was switched in, per second that it ran; 0 if the kernel does not tell.
double lc_thread_switch_rate(uint32_t tid);

struct lc_rank {
  int32_t rank, count; // LC_NO_RANK and 0 without a launcher; a count of 0 is unknown
};

// By what mpirun, mpiexec and srun put in a process's environment.
struct lc_rank lc_rank_of_process(int pid);
