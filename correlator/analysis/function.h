// The analysis of one function, from bytes to results. Functions share nothing that changes, so
// they are analysed side by side.
#pragma once

#include "analysis/result.h"
#include "cost/context.h"

enum lc_detail_level {
  LC_DETAIL_LEVEL_MATCH,   // no cycles
  LC_DETAIL_LEVEL_SUMMARY, // cycles for every loop
  LC_DETAIL_LEVEL_SAVED,   // those, and what a later diff needs
  LC_DETAIL_LEVEL_DETAIL,  // all there is to say, of the wanted loops only
};

struct lc_function_request {
  uint32_t function;
  enum lc_detail_level detail_level;
  // For LC_DETAIL_LEVEL_DETAIL. A wanted instance brings all its loops.
  struct lc_indices instances, loop_ids;
};

struct lc_function_requests {
  LC_ARRAY_FIELDS(struct lc_function_request);
};

// Appends to `result`, in the order of the requests.
LC_MUST_CHECK struct lc_error *lc_analyse_functions(const struct lc_module *module,
                                                    const struct lc_function_requests *requests,
                                                    struct lc_result *result);

// One thread's tools.
struct lc_thread_context {
  const struct lc_module *module;
  struct lc_cost_context *cost;
  struct lc_arena *results;
};

// Appends to the two lists of `found`.
void lc_analyse_function(const struct lc_thread_context *thread,
                         const struct lc_function_request *request, struct lc_result *found);

// The given instructions' addresses in their order, with neighbours joined.
void lc_ranges_extend(struct lc_ranges *ranges, const struct lc_image *image,
                      const struct lc_insn *insn, struct lc_arena *arena);
