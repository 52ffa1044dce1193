// Runs a trace on a core whose schedulers and windows are finite.
#pragma once

#include "model/graph.h"

struct lc_simulation {
  double cycles;        // per iteration
  const char *resource; // that held up dispatch the longest; it lives as long as the graph
};

// `bound` is the fewest cycles that an iteration can take.
struct lc_simulation lc_simulate(const struct lc_graph *graph, double bound);
