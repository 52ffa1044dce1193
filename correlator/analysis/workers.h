// Functions share nothing that changes, so they are analysed side by side.
#pragma once

#include "analysis/function.h"

struct lc_function_requests {
  LC_ARRAY_FIELDS(struct lc_function_request);
};

// Asks for a source loop, a binary loop or both in detail. One of the two may be NULL.
void lc_request_detail(struct lc_function_requests *requests, uint32_t function,
                       const struct lc_source_loop_result *source_loop,
                       const struct lc_loop_result *loop, struct lc_arena *arena);
// Appends to `result`, in the order of the requests.
LC_MUST_CHECK struct lc_error *lc_analyse_functions(const struct lc_module *module,
                                                    const struct lc_function_requests *requests,
                                                    struct lc_result *result);
