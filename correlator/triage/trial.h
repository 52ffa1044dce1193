// A trial builds one side again with a change, and sees what that does to a loop that got slower.
#pragma once

#include "triage/result.h"

// Carries it out, fills it in from `name` on, and appends it to the triage's trials. Only trouble
// that should end the triage is an error.
LC_MUST_CHECK struct lc_error *lc_trial_add(struct lc_triage *triage, struct lc_trial trial);
// "gap-closed", ...
const char *lc_trial_outcome_name(enum lc_trial_outcome outcome);
// The share of the gap that the change closed, on a log scale; over 1 if the gap reversed.
double lc_trial_closed(const struct lc_trial *trial);
// Whether it was timed, and the gap stayed or grew.
bool lc_trial_leaves_gap(const struct lc_trial *trial);
