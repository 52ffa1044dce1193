// The best way to spread a trace's work over the ports.
#pragma once

#include "model/graph.h"

// Fills in the port cycles of the trace and its steps, and the bounds that ports set.
void lc_ports_assign(const struct lc_graph *graph, struct lc_timing *timing,
                     struct lc_arena *arena);
// Only those bounds.
void lc_ports_bound(const struct lc_graph *graph, double bounds[LC_BOTTLENECK_COUNT]);
