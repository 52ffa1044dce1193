// Lists the array elements that a loop's own body reads and writes.
#pragma once

#include "source/ast/loop_syntax.h"

void lc_accesses_describe(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop);
