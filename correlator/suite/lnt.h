// Reads the JSON of an LNT report.
#pragma once

#include "suite/samples.h"

LC_MUST_CHECK struct lc_error *lc_suite_read_lnt(struct lc_suite_samples *samples, json_t *root);
