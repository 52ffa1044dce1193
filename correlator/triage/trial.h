// A trial builds one side again with a change, and sees what that does to a loop that got slower.
#pragma once

#include "triage/result.h"

// Fills in the trial from `outcome` on. Only trouble that should end the triage is an error.
LC_MUST_CHECK struct lc_error *lc_trial_run(struct lc_trial *trial, struct lc_triage *triage);
// "gap-closed", ...
const char *lc_trial_outcome_name(enum lc_trial_outcome outcome);
// The share of the gap that the change closed, on a log scale; over 1 if the gap reversed.
double lc_trial_closed(const struct lc_trial *trial);
// Whether it was timed, and the gap stayed or grew.
bool lc_trial_leaves_gap(const struct lc_trial *trial);
