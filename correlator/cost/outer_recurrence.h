// A recurrence that runs from one entry of a short loop to the next, through the loop around it.
#pragma once

#include "cost/context.h"

// The cycles that it leaves to one entry of this innermost loop's instance, by the paths and the
// dependences that the profile has; 0 if there is none.
double lc_outer_recurrence_cycles(struct lc_cost_context *context,
                                  struct lc_decoded_function *function,
                                  const struct lc_binary_loop *inner);
