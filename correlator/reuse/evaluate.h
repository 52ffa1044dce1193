// Gives a symbolic value a number, for one iteration of each loop around it.
#pragma once

#include "flow/dataflow.h"

// One of the loops that are under way. Any other loop is taken to have ended.
struct lc_iteration {
  uint32_t loop;
  int64_t index;
  const struct lc_iteration *outer; // or NULL
};

struct lc_evaluator {
  struct lc_dataflow *flow;
  uint32_t outermost; // the loop within which values are followed
  uint64_t size;      // stands for each length and bound that the code does not show
  uint64_t seed;      // of the hashes that stand for other values
};

// Addresses that the code does not relate to each other come out far apart.
uint64_t lc_evaluate_address(const struct lc_evaluator *evaluator, struct lc_value *address,
                             const struct lc_iteration *at);

struct lc_evaluated_count {
  double iterations; // 0 if the loop has no counter, or that makes no sense
  bool is_exact;     // it does not depend on what the code does not show
};

struct lc_evaluated_count lc_evaluate_iterations(const struct lc_evaluator *evaluator,
                                                 uint32_t loop, const struct lc_iteration *around);
