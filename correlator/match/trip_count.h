// The trip count of a source loop, where it is the same for every entry.
#pragma once

#include "match/result.h"

// 0 if it is not known to be a constant.
uint64_t lc_instance_constant_trip_count(const struct lc_match *match,
                                         const struct lc_instance *instance);
// If it seems to walk along the rows of matrices, the elements in a row; else 0.
uint64_t lc_instance_row_length(const struct lc_match *match, const struct lc_instance *instance);
