// Chooses the trials, and draws the conclusions from them.
#pragma once

#include "triage/result.h"

// Runs the trials, and sets each cause's `confirmed` and `proof`.
LC_MUST_CHECK struct lc_error *lc_triage_search(struct lc_triage *triage);
// The smallest change to the new build that closed the pair's gap, or NULL.
const struct lc_trial *lc_triage_workaround(const struct lc_triage *triage,
                                            const struct lc_pair *pair);
