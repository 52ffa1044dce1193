// All there is to say of one binary loop, but for its issues and findings.
#pragma once

#include "analysis/result.h"

struct lc_loop_detail *lc_detail_of(const struct lc_function_context *context, uint32_t loop);
