// What speaks for or against the model's verdict, where nobody timed the loop.
#pragma once

#include "diff/comparison.h"

// Adds the primary's caveats, and may set `measured` or a doubt.
void lc_pair_group_cross_check(const struct lc_pair_group *group, struct lc_arena *arena);
