// The model's verdict on a group.
#pragma once

#include "diff/comparison.h"

// Sets the primary's cycles, ratio, interval, verdict and doubt.
void lc_pair_group_judge(const struct lc_pair_group *group, struct lc_arena *arena);
