// How fast a core can fetch and dispatch a trace.
#pragma once

#include "model/graph.h"

// Unless `is_placed`, the code is taken to cross no boundary of a fetch block.
double lc_front_end_bound(const struct lc_graph *graph, bool is_placed);
