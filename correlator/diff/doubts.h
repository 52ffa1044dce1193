// What the model must guess about a group. Each doubt says how far the sides' cycles could be off.
#pragma once

#include "diff/comparison.h"

// Cycles per iteration that each side may take beyond its modelled ones; negative for fewer. A
// guess that both sides share moves both in one case.
struct lc_doubt_case {
  double more[LC_SIDE_COUNT];
};

// The truth lies between no change and the cases.
struct lc_doubt {
  LC_ARRAY(struct lc_doubt_case) cases;
  const char *reason; // completes "unknown:"
  const char *to_run; // what would settle it
  bool is_open_ended; // it is about a cost that may be of any size, which samples would show
};

struct lc_doubts {
  LC_ARRAY_FIELDS(struct lc_doubt);
};

extern const char lc_time_both[], lc_overflows_l1[]; // something to run, and a reason

// The primary must have its ratio, and the verdict that goes with that.
struct lc_doubts lc_doubts_of(const struct lc_pair_group *group, const struct lc_diff *diff,
                              struct lc_arena *arena);
struct lc_doubt lc_doubt_of_cache_misses(const struct lc_pair_group *group, struct lc_arena *arena);

// A side's cycles in callees that the model does not see. The ratio counts the low end.
struct lc_interval lc_hidden_cycles(const struct lc_side_summary *sides, enum lc_side side);
