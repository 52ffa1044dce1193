// Reads the JSON that lit writes for the LLVM test-suite.
#pragma once

#include "suite/samples.h"

LC_MUST_CHECK struct lc_error *lc_suite_read_lit(struct lc_suite_samples *samples, json_t *root);
