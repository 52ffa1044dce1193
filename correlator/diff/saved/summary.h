// The cost of a source loop whose code is not at hand.
#pragma once

#include "analysis/result.h"
#include "base/interval.h"

// The saved summary, moved to other trip counts if need be. `error` gets how far its cycles may
// then be from those that its code would give.
struct lc_cost_summary lc_saved_summary_at(const struct lc_source_loop_result *loop,
                                           const struct lc_trips *trips, struct lc_interval *error,
                                           struct lc_arena *arena);
// The little that the results of its binary loops tell: no guards, and nothing of its callees.
struct lc_cost_summary lc_summary_by_binary_loops(const struct lc_source_loop_result *loop,
                                                  const struct lc_trips *trips,
                                                  struct lc_arena *arena);
