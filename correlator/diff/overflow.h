// The model takes data to be in L1. Where one entry to a loop walks more than fits, or strides so
// that it uses few of the cache's sets, that is known to be false.
#pragma once

#include "diff/workload.h"

// The cycles that the misses of one run of the part may take; 0 if its data may fit.
double lc_part_miss_cycles(const struct lc_part *part, const struct lc_cache *cache,
                           enum lc_side side);
