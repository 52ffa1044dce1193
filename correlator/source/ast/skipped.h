// Text that the preprocessor skipped for want of a macro.
#pragma once

#include "source/ast/ast_pass.h"
#include "source/ast/tree.h"

void lc_skipped_collect(struct lc_parse *parse, struct lc_ast_pass_result *result);
