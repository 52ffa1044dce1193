// The model's figures as results.
#pragma once

#include "analysis/function.h"
#include "model/timed_loop.h"

struct lc_cost lc_cost_loop(const struct lc_analyst *analyst, const struct lc_timed_loop *timed,
                            const struct lc_copy *copy);
// What limits one of the loop's paths, in words.
const char *lc_limit_of(const struct lc_analyst *analyst, const struct lc_timed_loop *timed,
                        size_t path);

struct lc_loop_detail *lc_detail_of(const struct lc_analyst *analyst, const struct lc_match *match,
                                    const struct lc_copy *copy, const struct lc_timed_loop *timed);

// Sets the source loop's cycles. `timed` has an entry for each of the function's loops.
void lc_cost_source_loop(const struct lc_analyst *analyst, const struct lc_match *match,
                         const struct lc_instance *instance, const struct lc_timed_loop *timed,
                         struct lc_source_loop_result *result);
// Then, its cycles over a range of trip counts.
void lc_cost_by_trip_count(const struct lc_analyst *analyst, const struct lc_match *match,
                           const struct lc_instance *instance, const struct lc_timed_loop *timed,
                           struct lc_source_loop_result *result);
