// The time that a loop spends in the functions that it calls. Samples do not tell the caller, so
// this goes by the calls in its code. `partner` is the same loop in the other build.
#pragma once

#include "experiment/variant.h"

// Whether it may be why time is spent there, while its partner makes no such call.
bool lc_calls_alone(const struct lc_source_loop_result *loop,
                    const struct lc_source_loop_result *partner, const struct lc_timed_run *run,
                    const struct lc_overhead *overhead);
// Per run of the latest timing, in the functions that both call.
double lc_common_call_seconds(const struct lc_variant *variant,
                              const struct lc_source_loop_result *loop,
                              const struct lc_source_loop_result *partner);
// Adds, for each round, what the new build lost in the loop-free functions that both call.
void lc_add_leaf_losses(const struct lc_variant *base, const struct lc_variant *new,
                        const struct lc_source_loop_result *loop,
                        const struct lc_source_loop_result *partner, double *losses);
