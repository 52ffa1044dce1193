// Whether a loop's recurrence runs on from one entry to the next, as a sum over all the rows of a
// matrix does. Such entries cannot overlap, however short they are.
#pragma once

#include "cost/loop_cost.h"

// The cycles per iteration of the longest recurrence, if the loop around carries it; else 0.
double lc_carried_cycles(const struct lc_code *code, uint32_t loop,
                         const struct lc_loop_cost *loop_cost);
