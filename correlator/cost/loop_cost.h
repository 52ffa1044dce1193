// The cost of a binary loop: its paths, each with its timing and its weight.
#pragma once

#include "flow/path.h"
#include "match/match.h"
#include "model/model.h"
#include "profile/activity.h"

struct lc_loop_cost {
  struct lc_paths paths;
  struct lc_timing *timings;        // for each path
  bool *is_error_path;              // for each path: only a NaN or a domain error takes it
  double *weights;                  // for each path: its share of the iterations
  bool has_profile_weights;         // by a profile; else all but the error paths weigh the same
  double cycles;                    // their mean, by those weights
  size_t typical;                   // the heaviest path; of equal ones, the nearest to the mean
  struct lc_loop_activity activity; // all zeros without a profile
};

// `profile` may be NULL. The result is in the match's arena.
struct lc_loop_cost lc_loop_cost_of(struct lc_model *model, const struct lc_match *match,
                                    uint32_t loop, const struct lc_profile_module *profile,
                                    bool skips_insn_ports);
// Takes its paths away, and makes room for so many new ones.
void lc_loop_cost_clear(struct lc_loop_cost *loop_cost, size_t room, struct lc_arena *arena);
// Sets `cycles` and `typical` from the timings and weights.
void lc_loop_cost_average(struct lc_loop_cost *loop_cost);

// How many calls or string instructions of the trace stand for a source loop.
unsigned lc_replaced_loops_run(const struct lc_match *match, const struct lc_trace *trace);

// Whether the path is part of the loop's figures: an error path is only if it was seen to run.
static inline bool lc_path_is_included(const struct lc_loop_cost *loop_cost, size_t path) {
  return !loop_cost->is_error_path[path] || loop_cost->weights[path] > 0;
}
