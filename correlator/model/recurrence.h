// The chains of dependent operations that run from one iteration to the next.
#pragma once

#include "model/graph.h"

// Fills in the dependency bound, and describes the recurrence that sets it.
void lc_recurrence_find(const struct lc_graph *graph, struct lc_timing *timing);
