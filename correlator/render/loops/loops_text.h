// The text of `loops`: one table, with a caption for each source loop.
#pragma once

#include "analysis/result.h"
#include "render/format/terminal.h"

void lc_print_loops(const struct lc_terminal *terminal, const struct lc_result *result);
