#include "model/timed_loop.h"

#include <math.h>

struct lc_timed_loop lc_time_loop(struct lc_model *model, const struct lc_match *match,
                                  const struct lc_copy *copy, struct lc_arena *arena) {
  struct lc_timed_loop timed = {
      .paths = lc_body_paths(&copy->body, match->flow, copy->shape.factor != 1, arena)};
  timed.timings = LC_NEW(arena, struct lc_timing, timed.paths.count);
  timed.weights = LC_NEW(arena, double, timed.paths.count);
  for (size_t path = 0; path < timed.paths.count; path++) {
    timed.weights[path] = 1 / (double)timed.paths.count;
    timed.timings[path] = lc_model_loop(model, &timed.paths.items[path].trace, arena);
    timed.cycles += timed.timings[path].cycles / (double)timed.paths.count;
  }
  // Of two that are equally near, the slower has more to tell.
  for (size_t path = 0; path < timed.paths.count; path++) {
    double target = timed.cycles * 1.0001;
    if (fabs(timed.timings[path].cycles - target) <
        fabs(timed.timings[timed.typical].cycles - target))
      timed.typical = path;
  }
  return timed;
}
