// A callee reaches its caller's data through its arguments. Following those gives its accesses
// addresses, so that the model sees a load in one wait for a store in the other.
#pragma once

#include "flow/trace.h"
#include "isa/isa.h"

// Gives an address to each access of the trace that has none.
void lc_trace_follow_arguments(struct lc_trace *trace, enum lc_arch arch, const struct lc_abi *abi);
