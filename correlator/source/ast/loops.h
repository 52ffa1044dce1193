// Describes the loops of one function.
#pragma once

#include "source/ast/tree.h"

struct lc_found_loops {
  LC_ARRAY_FIELDS(struct lc_source_loop);
  struct lc_indices parents; // for each loop, how many places back its parent stands, or 0
};

// Adds the function's loops, those of its lambdas too. Without `trusted` they get no step, bounds
// or accesses.
void lc_function_find_loops(struct lc_parse *parse, CXCursor function, bool trusted,
                            struct lc_found_loops *found);
// Adds what an instantiated function's loops say beyond their patterns in `unit`.
void lc_function_refine_loops(struct lc_parse *parse, CXCursor function,
                              struct lc_source_unit *unit);
