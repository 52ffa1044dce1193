// Ratios and verdicts from the paired times: of each loop, and of the time outside loops.
#pragma once

#include "triage/paired_times.h"

struct lc_loop_timing {
  struct lc_estimate estimate; // its ratio is NaN if too little time was spent there
  enum lc_verdict verdict;
  const char *doubt; // why that is unknown
};

// The time that was spent in no loop of the module.
struct lc_outside {
  double seconds_lost;           // per run; NaN without samples
  bool is_slower;                // clearly, and by a fifth of the threshold or more
  struct lc_overheads overheads; // where most was lost, worst first
};

extern const struct lc_loop_timing lc_untimed_loop;

// `loop` is one of that side's.
const struct lc_time_group *lc_paired_times_group(const struct lc_paired_times *times,
                                                  enum lc_side side,
                                                  const struct lc_source_loop_result *loop);
struct lc_loop_timing lc_time_group_timing(const struct lc_paired_times *times,
                                           const struct lc_time_group *group);
// The same with the loss in the leaves that it calls, though other callers may have lost that.
struct lc_loop_timing lc_time_group_with_leaves(const struct lc_paired_times *times,
                                                const struct lc_time_group *group);
// New / base in each round: of the group with its leaves, or of the whole run if there are no
// samples of it.
double *lc_paired_times_ratios(const struct lc_paired_times *times,
                               const struct lc_time_group *group, struct lc_arena *arena);
struct lc_outside lc_paired_times_outside(const struct lc_paired_times *times,
                                          struct lc_arena *arena);
// Whether more rounds could hardly change the verdict on the whole run or on a hot loop.
bool lc_paired_times_is_settled(const struct lc_paired_times *times);
