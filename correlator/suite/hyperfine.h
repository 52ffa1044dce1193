// Reads the JSON of hyperfine.
#pragma once

#include "suite/results.h"

LC_MUST_CHECK struct lc_error *lc_suite_read_hyperfine(struct lc_suite *suite,
                                                       const struct lc_results_files *files,
                                                       const char *builds_by);
