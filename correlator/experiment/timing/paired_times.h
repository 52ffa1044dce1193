// Two builds that ran in one race, timed loop by loop.
#pragma once

#include "experiment/build/variant.h"
#include "experiment/timing/estimate.h"

// Loops whose time cannot be told apart, such as those of an interchanged nest, on both sides.
struct lc_group {
  struct lc_group *leader;        // while groups are being joined; then the one that stands for it
  struct lc_group *parent;        // or NULL
  double *seconds[LC_SIDE_COUNT]; // for each round; NULL if it has no samples
  double nest_seconds;            // of the base, with the loops inside it
  double called;                  // of the base, in functions that it calls on both sides
  double *helpers_lost;     // for each round, by the new build in those without loops; or NULL
  double lost, lost_inside; // by the new build: in it, and in the loops directly inside it
};

struct lc_paired_times {
  const struct lc_variant *builds[LC_SIDE_COUNT];
  size_t rounds;
  struct lc_group *groups[LC_SIDE_COUNT]; // for each account
  double *outside[LC_SIDE_COUNT];         // seconds in no loop, for each round
  struct lc_overheads losses;             // of those seconds, per run
};

struct lc_loop_timing {
  struct lc_estimate estimate; // its ratio is NaN if too little time was spent there
  enum lc_verdict verdict;
  const char *doubt; // why that is unknown
};

// The time that was spent in no loop of the module.
struct lc_outside {
  double seconds_lost;           // per run; NaN without samples
  bool is_slower;                // clearly, and by a hundredth of the run or more
  struct lc_overheads overheads; // where most was lost, worst first
};

extern const struct lc_loop_timing lc_too_brief;

void lc_paired_times_init(struct lc_paired_times *times, const struct lc_variant *base,
                          const struct lc_variant *new, struct lc_arena *arena);
// Of the whole run: in CPU time, and in wall time.
struct lc_estimate lc_paired_times_whole(const struct lc_paired_times *times);
struct lc_estimate lc_paired_times_wall(const struct lc_paired_times *times);
// `loop` is one of that side's.
const struct lc_group *lc_paired_times_group(const struct lc_paired_times *times, enum lc_side side,
                                             const struct lc_source_loop_result *loop);
struct lc_loop_timing lc_paired_times_loop(const struct lc_paired_times *times, enum lc_side side,
                                           const struct lc_source_loop_result *loop);
// The same with the loss in its helpers, which may also be that of their other callers.
struct lc_loop_timing lc_paired_times_loop_with_helpers(const struct lc_paired_times *times,
                                                        enum lc_side side,
                                                        const struct lc_source_loop_result *loop);
// New / base in each round: of that loop with its helpers, or of the whole run if there are no
// samples of it.
double *lc_paired_times_ratios(const struct lc_paired_times *times, enum lc_side side,
                               const struct lc_source_loop_result *loop, struct lc_arena *arena);
struct lc_outside lc_paired_times_outside(const struct lc_paired_times *times,
                                          struct lc_arena *arena);
// Whether more rounds could hardly change the verdict on the whole run or on a hot loop.
bool lc_paired_times_is_settled(const struct lc_paired_times *times);
