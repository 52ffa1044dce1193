// Finds the function in whose code a pair's gap lies: its own, or one that it calls.
#pragma once

#include "diff/comparison.h"

// Sets the comparison's `parts`. The sides must still have their traces.
void lc_pair_group_split_by_function(const struct lc_pair_group *group, struct lc_arena *arena);
// Sets the `slow_function` of the primary's sides, once it has its verdict.
void lc_pair_group_find_slow_function(const struct lc_pair_group *group);
