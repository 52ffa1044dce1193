// --debug=STAGE for the stages up to cost. It is a pass of its own, on one thread, so that the text
// comes in the order of the functions.
#pragma once

#include "analysis/result.h"

// Prints on stderr what the module's options ask for, of the functions that hold the result's
// loops.
LC_MUST_CHECK struct lc_error *lc_result_dump(const struct lc_result *result);
