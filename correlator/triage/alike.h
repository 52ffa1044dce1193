// Whether a loop's code is the same in both builds, wherever it lies.
#pragma once

#include "diff/diff.h"

// Whether the two sides, and the functions that they call, have the same kinds of instruction in
// the same order. No-ops, registers, constants and addresses may differ.
bool lc_pair_is_alike(const struct lc_diff *diff, const struct lc_pair *pair);
