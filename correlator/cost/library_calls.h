// A source loop's cost together with the functions of the math library that it calls.
#pragma once

#include "cost/source_cost.h"

// Needs a profile. The cycles are NaN if the loop spent time in another module's code that the
// model does not see.
struct lc_source_cost lc_cost_with_library_calls(struct lc_cost_context *context,
                                                 struct lc_cost_query query,
                                                 struct lc_arena *arena);
