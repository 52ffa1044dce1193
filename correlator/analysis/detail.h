// All there is to say of one binary loop, but for its issues and findings.
#pragma once

#include "analysis/result.h"

struct lc_loop_detail *lc_detail_of(const struct lc_thread_context *thread,
                                    const struct lc_match *match,
                                    const struct lc_binary_loop *binary_loop,
                                    const struct lc_loop_cost *loop_cost);
