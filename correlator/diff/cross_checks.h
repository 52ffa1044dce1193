// What speaks for or against the model's verdict, where nobody timed the loop.
#pragma once

#include "diff/comparison.h"

// Adds the lead's caveats, and may set `measured` or a doubt.
void lc_nest_cross_check(const struct lc_nest *nest, const struct lc_diff *diff,
                         struct lc_arena *arena);
