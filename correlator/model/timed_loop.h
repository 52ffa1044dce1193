// A binary loop's paths, each with its timing.
#pragma once

#include "flow/path.h"
#include "match/match.h"
#include "model/model.h"
#include "profile/activity.h"

struct lc_timed_loop {
  struct lc_paths paths;
  struct lc_timing *timings; // for each path
  double *weights; // for each path: its share of the iterations; equal unless `is_weighed`
  bool is_weighed; // by a profile
  double cycles;   // their mean, by those weights
  size_t typical;  // the heaviest path; of equal ones, the nearest to the mean
  struct lc_loop_activity activity; // all zeros without a profile
};

// With a profile, which may be NULL, the paths weigh as they ran.
struct lc_timed_loop lc_time_loop(struct lc_model *model, const struct lc_match *match,
                                  const struct lc_copy *copy,
                                  const struct lc_profile_module *profile, struct lc_arena *arena);
