// The cost of a binary loop, as a result.
#pragma once

#include "analysis/result.h"

struct lc_cost_result lc_cost_result_of(const struct lc_function_context *context, uint32_t loop);
