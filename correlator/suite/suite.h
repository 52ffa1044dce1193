// Reads what a benchmark harness wrote for several builds, and compares each build with one of
// them.
#pragma once

#include "suite/results.h"

// The files are all of one harness. `builds_by` says what tells builds apart in hyperfine's:
// "files", "commands", a parameter's name, or NULL to infer it.
LC_MUST_CHECK struct lc_error *
lc_suite_read(struct lc_suite *suite, const struct lc_results_files *given, const char *builds_by);
// `base` names a build; NULL is the first.
LC_MUST_CHECK struct lc_error *lc_suite_compare(struct lc_suite *suite, const char *base,
                                                double threshold);
