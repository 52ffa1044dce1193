// Finds which source loop of one build is which of the other.
#pragma once

#include "diff/pair.h"

// Fills in `base` and `new` of each pair.
void lc_diff_pair_instances(struct lc_diff *diff, struct lc_arena *arena);
