// Reads the JSON of Google Benchmark.
#pragma once

#include "suite/samples.h"

LC_MUST_CHECK struct lc_error *lc_suite_read_google_benchmark(struct lc_suite_samples *samples,
                                                              json_t *root);
