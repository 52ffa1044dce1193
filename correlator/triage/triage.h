// Builds a program two ways, times and profiles both, diffs them, and tests the causes.
#pragma once

#include "triage/result.h"

// Whether or not this fails, the triage must be deinitialized. If a build or a run failed, the
// workspace says how.
LC_MUST_CHECK struct lc_error *lc_triage_run(struct lc_triage *triage,
                                             const struct lc_triage_options *options,
                                             struct lc_arena *arena, struct lc_notes *notes);
void lc_triage_deinit(struct lc_triage *triage);
