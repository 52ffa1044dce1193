// The cost of one call of a function, in the form of a source loop's: that of a loop which does
// nothing but call it.
#pragma once

#include "cost/source_cost.h"

enum lc_call_pattern {
  LC_CALLS_OVERLAP, // each has arguments of its own, so only global state links them: throughput
  LC_CALLS_WAIT,    // each starts from the last one's results, on the same objects: latency
  // They overlap, but the caller has just stored, field by field, what SLP loads as one vector.
  LC_CALLS_FOLLOW_STORES,
  LC_CALL_PATTERN_COUNT,
};

// Its cycles are NaN if the function is huge, never returns or does not run on the CPU.
struct lc_source_cost lc_cost_function(struct lc_cost_context *context, uint32_t function,
                                       enum lc_call_pattern pattern, struct lc_arena *arena);
