#include "model/timed_loop.h"

#include <math.h>

// Of two that are equally near the mean, the slower has more to tell.
static bool is_more_typical(const struct lc_timed_loop *timed, size_t a, size_t b) {
  if (timed->weights[a] != timed->weights[b])
    return timed->weights[a] > timed->weights[b];
  double target = timed->cycles * 1.0001;
  return fabs(timed->timings[a].cycles - target) < fabs(timed->timings[b].cycles - target);
}

struct lc_timed_loop lc_time_loop(struct lc_model *model, const struct lc_match *match,
                                  const struct lc_copy *copy,
                                  const struct lc_profile_module *profile, struct lc_arena *arena) {
  struct lc_timed_loop timed = {0};
  LC_SCRATCH(scratch);
  uint32_t loop = copy->body.loop;
  if (profile)
    timed.activity = lc_loop_activity_of(profile, match, loop, arena);
  const double *odds = timed.activity.samples || timed.activity.forks.count
                           ? lc_fork_odds(profile, match, loop, &scratch)
                           : NULL;
  timed.paths = lc_body_paths(&copy->body, match->flow, copy->shape.factor != 1, odds, arena);
  double *weights = odds ? lc_path_weights(odds, match, loop, &timed.paths, arena) : NULL;
  timed.is_weighed = weights;
  timed.weights = weights ? weights : LC_NEW(arena, double, timed.paths.count);
  timed.timings = LC_NEW(arena, struct lc_timing, timed.paths.count);
  for (size_t path = 0; path < timed.paths.count; path++) {
    if (!timed.is_weighed)
      timed.weights[path] = 1 / (double)timed.paths.count;
    timed.timings[path] = lc_model_loop(model, &timed.paths.items[path].trace, arena);
    timed.cycles += timed.weights[path] * timed.timings[path].cycles;
  }
  for (size_t path = 0; path < timed.paths.count; path++)
    if (is_more_typical(&timed, path, timed.typical))
      timed.typical = path;
  return timed;
}
