// Reads the text of the Phoronix Test Suite.
#pragma once

#include "suite/results.h"

LC_MUST_CHECK struct lc_error *lc_suite_read_phoronix(struct lc_suite *suite,
                                                      const struct lc_results_file *file);
