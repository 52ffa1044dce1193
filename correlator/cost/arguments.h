// A callee reaches its caller's data through its arguments. Following those gives its accesses
// addresses, so that the model sees a load wait for a store in the caller, or in the call before.
#pragma once

#include "cost/callee.h"
#include "flow/value.h"

// What is known of the code that makes the calls.
struct lc_caller {
  struct lc_value *const *registers; // what each holds at the start of the trace; or NULL
  bool repeats;                      // the trace is the body of a loop
  // What code that is not in the trace does between two iterations: it gives some registers new
  // values, and sets others back to their first.
  struct lc_regs renewed, restored;
};

// Gives an address to each access of a spliced trace that has none, and corrects those that the
// caller's data flow lost track of at a call.
void lc_trace_follow_arguments(struct lc_trace *trace, struct lc_callees *callees,
                               struct lc_caller caller);
