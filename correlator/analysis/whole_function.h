// Describes each of a module's functions as a whole, so that a diff can pair them as it does loops.
#pragma once

#include "analysis/result.h"

// Sets the result's `functions`.
LC_MUST_CHECK struct lc_error *lc_add_whole_functions(struct lc_result *result);
