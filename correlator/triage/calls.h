// The time that a loop spends in the functions that it calls. Samples do not tell the caller, so
// this goes by the calls in its code.
#pragma once

#include "experiment/variant.h"

struct lc_placed_loop {
  const struct lc_variant *variant;
  const struct lc_source_loop_result *loop;
};

// Whether time is spent in its leaves, and no other code is known to cause that.
bool lc_owns_leaves(struct lc_placed_loop base, struct lc_placed_loop new);

// Whether it may be why time is spent there, while the same loop of the other build makes no such
// call.
bool lc_calls_alone(struct lc_placed_loop loop, struct lc_placed_loop partner,
                    const struct lc_timed_run *run, const struct lc_overhead *overhead);

// The functions that a loop calls in both builds.
struct lc_common_calls {
  double seconds;      // in them, per run of the base's latest timing
  double *leaf_losses; // for each round, what the new build lost in them outside loops
  bool has_callee_with_loops, shares_callee; // the second: other code that ran calls such a one
};

struct lc_common_calls lc_common_calls_of(struct lc_placed_loop base, struct lc_placed_loop new,
                                          struct lc_arena *arena);
