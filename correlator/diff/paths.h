// Without a profile nothing says which way the data takes, but it takes the same way in both
// builds. So each path is set beside the one on the other side that does the same.
#pragma once

#include "base/interval.h"
#include "base/side.h"
#include "cost/summary.h"

struct lc_path_pair {
  double extra_cycles[LC_SIDE_COUNT]; // as in lc_path_summary
};

struct lc_path_pairs {
  LC_ARRAY_FIELDS(struct lc_path_pair); // none if neither side has a choice
  struct lc_interval ratios;            // of their cycles, new / base
};

struct lc_path_pairs lc_pair_paths(const struct lc_cost_summary *base,
                                   const struct lc_cost_summary *new, struct lc_arena *arena);
