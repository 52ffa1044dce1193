// The analysis of one function, from bytes to results. Functions share nothing that changes, so
// they are analysed side by side.
#pragma once

#include "analysis/result.h"
#include "cost/context.h"

enum lc_effort {
  LC_EFFORT_MATCH,   // no cycles
  LC_EFFORT_SUMMARY, // cycles for every loop
  LC_EFFORT_SAVED,   // those, and what a later diff needs
  LC_EFFORT_DETAIL,  // all there is to say, of the wanted loops only
};

struct lc_request {
  uint32_t function;
  enum lc_effort effort;
  // For LC_EFFORT_DETAIL. A wanted instance brings all its loops.
  struct lc_indices instances, loop_ids;
};

struct lc_requests {
  LC_ARRAY_FIELDS(struct lc_request);
};

// Appends to `result`, in the order of the requests.
LC_MUST_CHECK struct lc_error *lc_analyse_functions(const struct lc_module *module,
                                                    const struct lc_requests *requests,
                                                    struct lc_result *result);

// One thread's tools.
struct lc_analyst {
  const struct lc_module *module;
  struct lc_cost_context *cost;
  struct lc_arena *results;
};

// Appends to the two lists of `found`.
void lc_analyse_function(const struct lc_analyst *analyst, const struct lc_request *request,
                         struct lc_result *found);

// The given instructions' addresses in their order, with neighbours joined.
void lc_ranges_extend(struct lc_ranges *ranges, const struct lc_image *image,
                      const struct lc_insn *insn, struct lc_arena *arena);
