// What the rules ask of the compiler that built their loop. Each change is empty if that compiler
// has no way to be asked.
#pragma once

#include "advice/recipe.h"
#include "advice/rule_context.h"

// Less the flags that are known to be on.
struct lc_build_change lc_ask(const struct lc_rule_context *context, enum lc_request request);
struct lc_build_change lc_ask_number(const struct lc_rule_context *context, enum lc_request request,
                                     unsigned number);

// Lets FP sums be reordered: in this loop alone if the compiler can do that, else in the unit.
struct lc_build_change lc_ask_reordering(const struct lc_rule_context *context);
struct lc_build_change lc_ask_unroll(const struct lc_rule_context *context, unsigned count);
struct lc_build_change lc_ask_interleave(const struct lc_rule_context *context, unsigned count);
// Turns the loop vectorizer fully on; empty if it is on, or if that is not known.
struct lc_build_change lc_ask_vectorizer(const struct lc_rule_context *context);
// Empty if the build already uses vectors of this size where it sees fit.
struct lc_build_change lc_ask_vector_bits(const struct lc_rule_context *context, unsigned bits);
