// Which calls never return. It matters to loops: the code after such a call belongs to some other
// way through the function, and an edge into it would close cycles that never run.
#pragma once

#include "flow/loop_index.h"
#include "flow/sweep.h"

// Fills in the loop index's `never_returns` and `fatal_imports`, from the sweeps of all its
// functions.
void lc_noreturn_find(struct lc_loop_index *loop_index, const struct lc_sweep *sweeps);

// For a call, or a jump out of its function.
bool lc_transfer_never_returns(const struct lc_loop_index *loop_index,
                               const struct lc_transfer *transfer);
