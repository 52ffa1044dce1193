// Classifies a run-time check: a branch in front of two sibling loops that picks one of them.
#pragma once

#include "match/result.h"

// The values that one pair of siblings depends on. The checks guard the better of the two.
struct lc_guard_context {
  struct lc_dataflow *flow;
  struct lc_value_set count;   // all that the better loop's trip count is computed from
  struct lc_value_set strides; // likewise, the variable strides that may keep the other loop slow
  struct lc_value_set arrays;  // the pointers that streams start from
  struct lc_value_set ends;    // the values whose difference is the trip count
  struct lc_value_set shifts;  // all that the distances between streams of one array come from
  bool is_wider;               // the better loop is packed, and the other is not
};

struct lc_guard_context lc_guard_context_of(struct lc_dataflow *flow,
                                            const struct lc_binary_loop *better,
                                            const struct lc_binary_loop *other,
                                            struct lc_arena *arena);
// What the branch that ends `block` tests.
enum lc_check_kind lc_guard_classify(const struct lc_guard_context *context, uint32_t block);
// Streams whose stride is fixed while the loop runs, but not a constant.
size_t lc_binary_loop_variable_streams(const struct lc_binary_loop *binary_loop);
