// All that needs the code of a group: its two sides, the model's verdict and the causes' shares.
#pragma once

#include "diff/comparison.h"

// `caches` has one for each side. It may choose another lead for the group.
void lc_pair_group_compare(struct lc_pair_group *group, struct lc_function_cache *caches,
                           struct lc_arena *arena);
