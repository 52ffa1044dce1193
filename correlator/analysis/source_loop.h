// Source loops as results.
#pragma once

#include "analysis/result.h"

// Describes all but its loops, pragmas and cycles.
struct lc_source_loop_result *lc_describe_instance(const struct lc_function_context *context,
                                                   const struct lc_instance *instance);
// Adds its pragmas, each with whether it was honoured. Its loops must be known.
void lc_add_pragmas(struct lc_source_loop_result *result, const struct lc_source_loop *source,
                    struct lc_arena *arena);

// Adds the statements of `units` that left no code in any function that `result` has seen.
void lc_add_vanished_loops(struct lc_result *result, const struct lc_units *units);

int lc_source_loop_result_compare(const void *left, const void *right);
