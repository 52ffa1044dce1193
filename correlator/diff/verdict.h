// The model's verdict on a nest.
#pragma once

#include "diff/comparison.h"

// Sets the lead's cycles, ratio, interval, verdict and doubt.
void lc_nest_judge(const struct lc_nest *nest, const struct lc_diff *diff, struct lc_arena *arena);
