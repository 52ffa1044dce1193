// The times of two variants that ran in the same rounds, loop by loop. A leaf is a function of the
// module that has no loop.
#pragma once

#include "base/side.h"
#include "diff/function_pairing.h"
#include "experiment/variant.h"
#include "triage/time_group.h"

struct lc_paired_times {
  const struct lc_variant *variants[LC_SIDE_COUNT];
  size_t rounds;
  struct lc_time_group *groups[LC_SIDE_COUNT]; // for each node
  double *outside[LC_SIDE_COUNT];              // seconds in no loop, for each round
  struct lc_overheads losses;                  // of those seconds, per run
  struct lc_function_matches functions;
  struct lc_time_group *function_groups; // for each of those
};

void lc_paired_times_init(struct lc_paired_times *times, const struct lc_variant *base,
                          const struct lc_variant *new, struct lc_arena *arena);
