// Puts a candidate pass to a trial, and records it if it holds.
#pragma once

#include "triage/passes/probe.h"

// A trial of a cause that made the same change and closed the gap, or NULL.
const struct lc_trial *lc_pass_find_proof(const struct lc_subject *subject,
                                          const struct lc_removal *removal);
// Leaves `result` as it is unless the pass is shown.
LC_MUST_CHECK struct lc_error *lc_pass_prove(struct lc_prober probers[LC_SIDE_COUNT],
                                             enum lc_side side, const struct lc_pass_probe *probe,
                                             struct lc_pass_result *result);
void lc_pass_set_function(const struct lc_subject *subject, struct lc_pass_result *result);
