// Text that the preprocessor skipped for want of a macro.
#pragma once

#include "source/front/front.h"
#include "source/front/tree.h"

void lc_skipped_collect(struct lc_parse *parse, struct lc_front_result *result);
