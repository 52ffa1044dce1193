// The chains of dependent operations in a trace.
#pragma once

#include "model/graph.h"

// Fills in the dependency bound, and describes the recurrence that sets it.
void lc_recurrence_find(const struct lc_graph *graph, struct lc_timing *timing);
// The longest chain within one iteration.
double lc_longest_chain(const struct lc_graph *graph);
