// The time that a loop spends in the functions that it calls. Samples do not tell the caller, so
// this goes by the calls in its code. `partner` is the same loop in the other build.
#pragma once

#include "experiment/variant.h"

// Whether it may be why time is spent there, while its partner makes no such call.
bool lc_calls_alone(const struct lc_source_loop_result *loop,
                    const struct lc_source_loop_result *partner, const struct lc_timed_run *run,
                    const struct lc_overhead *overhead);
struct lc_strings lc_common_callees(const struct lc_source_loop_result *loop,
                                    const struct lc_source_loop_result *partner,
                                    struct lc_arena *arena);
// The time in these callees of the loop, per run of the latest timing.
double lc_callee_seconds(const struct lc_variant *variant, const struct lc_source_loop_result *loop,
                         struct lc_strings callees);
// For each round, what the new build lost in those of the callees that have no loop.
double *lc_leaf_losses(const struct lc_variant *base, const struct lc_variant *new,
                       struct lc_strings callees, struct lc_arena *arena);
