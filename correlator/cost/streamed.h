// How often a loop's loads go over the arrays that it streams through.
#pragma once

#include "cost/source_cost.h"

// In one run of the nest: the bytes that those loads read, in lines. A load that crosses into
// another line counts twice. Arrays that each outer iteration starts over with are left out.
double lc_streamed_lines_loaded(const struct lc_cost_query *query, const struct lc_nest *nest);
