// A recurrence through memory that the code does not show, as in `y[row[i]] += ...`.
#pragma once

#include "cost/context.h"

// The cycles that it leaves to one iteration of an innermost binary loop, by the dependences that
// the profile has; 0 if there is none.
double lc_indexed_recurrence_cycles(struct lc_cost_context *context,
                                    const struct lc_binary_loop *loop,
                                    const struct lc_loop_cost *loop_cost);
