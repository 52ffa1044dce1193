// The best way to spread a trace's work over the ports.
#pragma once

#include "model/graph.h"

// Fills in the port cycles of the trace and its instructions, and the bounds that ports set.
void lc_ports_assign(const struct lc_graph *graph, struct lc_timing *timing,
                     struct lc_arena *arena);
