// How far a core looks ahead while loads miss.
#pragma once

#include "model/insn_cost.h"

// The share of its fullest scheduler that one iteration takes with work that waits for misses.
// `chances` has, for each instruction, the chance that its load waits for one.
double lc_model_scheduler_load(struct lc_model *model, const struct lc_trace *trace,
                               const double *chances);
