// How a source loop's iterations are shared among its main and fallback loops.
#pragma once

#include "cost/loop_cost.h"

// A profile's seconds in a source loop's binary loops.
struct lc_role_seconds {
  double main, peels_and_tails, fallback;
};

// For each of the instance's loops, the share of the iterations that it takes with its peels and
// tails. `loop_cost` has an entry for each of the function's loops.
double *lc_version_shares(const struct lc_match *match, const struct lc_instance *instance,
                          const struct lc_loop_cost *loop_cost, struct lc_role_seconds seconds,
                          struct lc_arena *arena);

// How many entries one pass through the loop does the work of. It is above 1 where an outer loop
// was vectorized or unrolled around a single copy of this one.
double lc_unroll_and_jam_factor(const struct lc_match *match,
                                const struct lc_binary_loop *binary_loop);

// An instance that is no loop has a copy in each binary loop of the statement around it. This is
// the first main one of those, or NULL.
const struct lc_binary_loop *lc_instance_enclosing_loop(const struct lc_match *match,
                                                        const struct lc_instance *instance);
