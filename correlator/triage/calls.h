// The time that a loop spends in the functions that it calls. Samples do not tell the caller, so
// this goes by the calls in its code. `partner` is the same loop in the other build.
#pragma once

#include "experiment/variant.h"

// Whether it may be why time is spent there, while its partner makes no such call.
bool lc_calls_alone(const struct lc_source_loop_result *loop,
                    const struct lc_source_loop_result *partner, const struct lc_timed_run *run,
                    const struct lc_overhead *overhead);

// The functions that a loop calls in both builds.
struct lc_common_calls {
  double seconds;      // in them, per run of the base's latest timing
  double *leaf_losses; // for each round, what the new build lost in those that have no loop
};

struct lc_common_calls lc_common_calls_of(const struct lc_variant *base,
                                          const struct lc_variant *new,
                                          const struct lc_source_loop_result *loop,
                                          const struct lc_source_loop_result *partner,
                                          struct lc_arena *arena);
