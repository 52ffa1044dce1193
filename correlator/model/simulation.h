// Runs a trace on a core whose schedulers and windows are finite.
#pragma once

#include "model/graph.h"

// The timing's `cycles` are the fewest that an iteration can take. Adds those that stalls cost.
void lc_simulate(const struct lc_graph *graph, struct lc_timing *timing, struct lc_arena *arena);

// The last that serves any of its ports, or -1.
int lc_scheduler_of(const struct lc_machine *machine, const struct lc_graph_op *op);
