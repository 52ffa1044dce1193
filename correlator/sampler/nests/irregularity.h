// Describes the accesses that have no stride.
#pragma once

#include "sampler/nests/trace.h"

// The bytes among which some addresses fall, without the space between far-apart mappings. It sorts
// them.
double lc_extent_of(uint64_t *addresses, size_t count);

// Sets the extent and `first` of each access that `is_irregular`. The nest's go by the trace's.
void lc_find_extents(const struct lc_address_trace *trace, const bool *is_irregular,
                     struct lc_nest *nest);
// Sets the rest of their irregularity, once they have their strides too.
void lc_count_new_lines(const struct lc_address_trace *trace, struct lc_nest *nest);
// For the accesses of inner loops that have a stride.
void lc_count_erratic_starts(const struct lc_address_trace *trace, struct lc_nest *nest);
