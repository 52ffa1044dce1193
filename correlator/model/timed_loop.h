// A binary loop's paths, each with its timing.
#pragma once

#include "flow/path.h"
#include "match/match.h"
#include "model/model.h"

struct lc_timed_loop {
  struct lc_paths paths;
  struct lc_timing *timings; // for each path
  double cycles;             // their mean
  size_t typical;            // the path nearest to the mean
};

struct lc_timed_loop lc_time_loop(struct lc_model *model, const struct lc_match *match,
                                  const struct lc_copy *copy, struct lc_arena *arena);
