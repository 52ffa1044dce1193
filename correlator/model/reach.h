// How far a core looks ahead while loads miss.
#pragma once

#include "model/insn_cost.h"

// The share of its fullest scheduler, register file or queue that one iteration takes meanwhile.
// `chances` has, for each instruction, the chance that its load waits for one.
double lc_model_window_load(struct lc_model *model, const struct lc_trace *trace,
                            const double *chances);
