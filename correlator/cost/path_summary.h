// The paths and versions of a loop that no profile chose among, each with what it would cost.
#pragma once

#include "cost/source_cost.h"

// A path or a version that no profile has weighed.
struct lc_path_summary {
  // The source lines and branch outcomes that set it apart from the loop's other paths, hashed into
  // a bit set. Paths of two builds do the same if their sets are alike.
  uint64_t signature[2];
  double extra_cycles; // if every iteration took it; negative for a cheap one
};

struct lc_path_summaries {
  LC_ARRAY_FIELDS(struct lc_path_summary);
};

// Empty where there is no choice.
struct lc_path_summaries lc_summarize_paths(const struct lc_source_cost *cost,
                                            struct lc_arena *arena);
// From 0 for paths with nothing in common towards 1: the Jaccard index of their signatures.
double lc_path_likeness(const struct lc_path_summary *a, const struct lc_path_summary *b);
