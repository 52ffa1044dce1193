// Each path is modelled as if it ran every time, and the loop costs their weighted mean. A profile
// gives the weights. Without one, nothing says which way the data takes, so the paths weigh the
// same, except that an error path weighs nothing.
#include "cost/loop_cost.h"

#include "base/assert.h"
#include "cost/error_paths.h"

#include <math.h>

// Of two that are equally near the mean, the slower has more to tell.
static bool is_more_typical(const struct lc_timed_loop *timed, size_t a, size_t b) {
  if (timed->weights[a] != timed->weights[b])
    return timed->weights[a] > timed->weights[b];
  double target = timed->cycles * 1.0001;
  return fabs(timed->timings[a].cycles - target) < fabs(timed->timings[b].cycles - target);
}

void lc_timed_loop_average(struct lc_timed_loop *timed) {
  double total_weight = 0;
  timed->cycles = 0;
  for (size_t path = 0; path < timed->paths.count; path++) {
    timed->cycles += timed->weights[path] * timed->timings[path].cycles;
    total_weight += timed->weights[path];
  }
  LC_ASSERT(fabs(total_weight - 1) < 1e-6);
  timed->typical = 0;
  for (size_t path = 0; path < timed->paths.count; path++)
    if (is_more_typical(timed, path, timed->typical))
      timed->typical = path;
}

// If every path has an error block, they are no exception after all.
static bool *find_error_paths(const struct lc_paths *paths, const bool *is_error_block,
                              struct lc_arena *arena) {
  bool *is_error_path = LC_NEW(arena, bool, paths->count);
  size_t count = 0;
  for (size_t path = 0; is_error_block && path < paths->count; path++) {
    LC_EACH (block, paths->items[path].blocks)
      is_error_path[path] |= is_error_block[*block];
    count += is_error_path[path];
  }
  return count < paths->count ? is_error_path : LC_NEW(arena, bool, paths->count);
}

static double *equal_weights(const struct lc_timed_loop *timed, struct lc_arena *arena) {
  double *weights = LC_NEW(arena, double, timed->paths.count), count = 0;
  for (size_t path = 0; path < timed->paths.count; path++)
    count += !timed->is_error_path[path];
  for (size_t path = 0; path < timed->paths.count; path++)
    weights[path] = !timed->is_error_path[path] / count;
  return weights;
}

struct lc_timed_loop lc_time_loop(struct lc_model *model, const struct lc_match *match,
                                  const struct lc_copy *copy,
                                  const struct lc_profile_module *profile, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_timed_loop timed = {0};
  uint32_t loop = copy->body.loop;
  if (profile)
    timed.activity = lc_loop_activity_of(profile, match, loop, arena);
  const bool *is_error_block = lc_error_blocks_of(match->code, &copy->body, &scratch);
  bool has_run = timed.activity.samples || timed.activity.forks.count;
  const double *odds = NULL;
  if (has_run)
    odds = lc_fork_odds(profile, match, loop, &scratch);
  else if (is_error_block)
    odds = lc_odds_without_errors(match->code->cfg, is_error_block, &scratch);

  timed.paths = lc_body_paths(&copy->body, match->flow, copy->shape.factor != 1, odds, arena);
  timed.is_error_path = find_error_paths(&timed.paths, is_error_block, arena);
  if (has_run && odds)
    timed.weights = lc_path_weights(odds, match, loop, &timed.paths, arena);
  timed.is_weighed = timed.weights;
  if (!timed.is_weighed)
    timed.weights = equal_weights(&timed, arena);
  timed.timings = LC_NEW(arena, struct lc_timing, timed.paths.count);
  for (size_t path = 0; path < timed.paths.count; path++)
    timed.timings[path] = lc_model_loop(model, &timed.paths.items[path].trace, arena);
  lc_timed_loop_average(&timed);
  return timed;
}
