// Finds a loop's counter, step, bounds and trip count.
#pragma once

#include "source/ast/loop_syntax.h"

void lc_counter_describe(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop);
