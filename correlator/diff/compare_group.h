// All that needs the code of a nest: its two sides, the model's verdict and the causes' shares.
#pragma once

#include "diff/comparison.h"

// `caches` has one for each side. It may choose another lead for the nest.
void lc_nest_compare(struct lc_nest *nest, const struct lc_diff *diff,
                     struct lc_function_cache *caches, struct lc_arena *arena);
