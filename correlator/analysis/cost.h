// The cost of a binary loop, as a result.
#pragma once

#include "analysis/result.h"

struct lc_cost_result lc_cost_result_of(const struct lc_thread_context *thread,
                                        const struct lc_loop_cost *loop_cost,
                                        const struct lc_binary_loop *binary_loop);
