// The time that a loop spends in the functions that it calls. Samples do not tell the caller, so
// this goes by the calls in its code. A leaf is a function of the module that has no loop.
#pragma once

#include "experiment/variant.h"

struct lc_placed_loop {
  const struct lc_variant *variant;
  const struct lc_source_loop_result *loop;
};

// The leaves that a loop calls, itself or through other leaves, by their indices.
struct lc_indices lc_leaves_of(const struct lc_result *result,
                               const struct lc_source_loop_result *loop, struct lc_arena *arena);

// Whether it may be why time is spent there, while the same loop of the other build makes no such
// call.
bool lc_calls_alone(struct lc_placed_loop loop, struct lc_placed_loop partner,
                    const struct lc_timed_run *run, const struct lc_overhead *overhead);

// The functions that a loop calls in both builds.
struct lc_common_calls {
  double seconds;      // in them, per run of the base's latest timing
  double *leaf_losses; // for each round, what the new build lost in them outside loops
  bool owns_leaves;    // no other code that ran is known to call those
};

struct lc_common_calls lc_common_calls_of(struct lc_placed_loop base, struct lc_placed_loop new,
                                          struct lc_arena *arena);
