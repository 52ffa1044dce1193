// The paths through a loop's body, from its header back to it. An inner loop is skipped.
#pragma once

#include "flow/body.h"

enum { LC_MAX_PATHS = 32 };

struct lc_path {
  struct lc_indices blocks;
  struct lc_trace trace;
};

struct lc_paths {
  LC_ARRAY_FIELDS(struct lc_path);
  bool is_sample; // there are more than LC_MAX_PATHS, and these are a repeatable sample
};

// If the body `is_unrolled`, the copies of one source branch all take the same side. A sample
// follows `odds`, if that is not NULL: for each block, the chance of its first successor, or NaN.
struct lc_paths lc_body_paths(const struct lc_body *body, const struct lc_dataflow *flow,
                              bool is_unrolled, const double *odds, struct lc_arena *arena);
