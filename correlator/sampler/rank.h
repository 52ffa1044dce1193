// Which rank of a parallel job a process is, by what its launcher put in its environment.
#pragma once

#include "profile/types.h"

struct lc_rank {
  int32_t rank;               // LC_NO_RANK without a launcher
  int32_t count, local_count; // in the job, and on this host; 0 if unknown
};

struct lc_rank lc_rank_of_process(int pid);
