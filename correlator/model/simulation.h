// Runs a trace on a core whose schedulers and windows are finite.
#pragma once

#include "model/graph.h"

struct lc_simulation {
  double cycles; // per iteration
  // What held up dispatch the longest: a scheduler, or if that is NULL, a window, or if that is
  // LC_WINDOW_COUNT, nothing.
  const struct lc_scheduler *scheduler;
  enum lc_window window;
};

// `bound` is the fewest cycles that an iteration can take.
struct lc_simulation lc_simulate(const struct lc_graph *graph, double bound);
