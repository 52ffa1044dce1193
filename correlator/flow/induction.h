// Scalar evolution: how values change as a loop iterates, and from that, how long the loop runs.
#pragma once

#include "base/integer.h"
#include "flow/dataflow.h"

struct lc_change lc_loop_change(struct lc_dataflow *flow, uint32_t loop, struct lc_value *value);

static inline bool lc_change_is_none(struct lc_change change) {
  return change.step && lc_value_is(change.step, 0);
}

// The step if that is a constant, else 0.
static inline int64_t lc_change_constant(struct lc_change change) {
  return change.evolution == LC_EVOLUTION_CONSTANT ? change.step->constant : 0;
}

// The value in the loop's first iteration, where it is a sum of carried values.
struct lc_value *lc_loop_first_value(struct lc_dataflow *flow, uint32_t loop,
                                     struct lc_value *value);

// The exit that compares an induction variable with a limit.
struct lc_counter {
  uint32_t block;          // that ends with the exit's branch; LC_NO_INDEX if there is none
  struct lc_value *gap;    // between the comparison's sides
  struct lc_value *span;   // the gap in the first iteration
  int64_t step;            // of the gap; 0 if it is not a constant
  uint64_t iterations;     // per entry; 0 unless that is a constant
  uint64_t shortest_entry; // the fewest iterations, if each way in gives a constant; else 0
  uint64_t max_iterations; // where the span was masked to a few bits, as for a remainder; else 0
};

struct lc_counter lc_loop_counter(struct lc_dataflow *flow, uint32_t loop);
