// The values that a loop carries from one iteration to the next, and that would not keep vector
// lanes from working side by side: counters, and reductions such as a sum or a maximum.
#pragma once

#include "flow/trace.h"

struct lc_reductions {
  struct lc_regs registers;
  bool *is_reloaded; // for each instruction: it loads such a value from a fixed place in memory
};

struct lc_reductions lc_reductions_of(const struct lc_trace *trace, struct lc_arena *arena);
