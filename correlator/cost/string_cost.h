// What a string operation takes beyond the cycles that the model gives its instruction. That is
// all of memset but its call, and all of a `rep` but its least length.
#pragma once

#include "base/interval.h"
#include "cost/summary.h"

// A call that the model does not see into, of memset or its kin; or a `rep` that the model could
// not cost in full.
bool lc_call_is_string_operation(const struct lc_call_summary *call);
// For one run on `bytes`, or on the nearest length that the operation can have.
struct lc_interval lc_string_hidden_cycles(const struct lc_cpu *cpu,
                                           const struct lc_call_summary *call, double bytes);
