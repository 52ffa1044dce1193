// The paths and versions of a loop that no profile chose among, each with what it would cost.
#pragma once

#include "cost/summary.h"

// Fills in `summary->paths`. It stays empty where there is no choice.
void lc_summarize_paths(struct lc_cost_summary *summary, const struct lc_source_cost *cost,
                        struct lc_arena *arena);
// From 0 for paths with nothing in common towards 1: the Jaccard index of their signatures.
double lc_path_likeness(const struct lc_path_summary *a, const struct lc_path_summary *b);
