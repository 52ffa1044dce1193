// Where a loop's accesses lie across cache lines, as its nests show it.
#pragma once

#include "flow/path.h"
#include "profile/types.h"

// The share of its runs at an address that is no multiple of its size.
double lc_misaligned_share(const struct lc_nest_access *access);

// Gives the vector accesses of a loop's paths the alignment that they had in the profiled run.
void lc_paths_observe_alignment(struct lc_paths *paths, const struct lc_profile_module *profile,
                                uint64_t header);
// The trace without what was observed. It shares its items with `trace` if that has none.
struct lc_trace lc_trace_without_alignment(struct lc_trace trace, struct lc_arena *arena);
