#pragma once

#include "model/graph.h"

// Adds what follows from addresses: dependencies through memory, and the cost of split accesses.
void lc_graph_add_memory(struct lc_graph *graph);
