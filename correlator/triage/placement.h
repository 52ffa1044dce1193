// Tells luck in where the code lies from a change in the code.
#pragma once

#include "triage/result.h"

// Whether the verdicts on the builds as they were linked need a timing over several layouts.
bool lc_placement_is_in_question(const struct lc_triage *triage);
// Compares the verdicts, which are now over layouts, with those of `as_built`.
void lc_placement_explain(struct lc_triage *triage, const struct lc_triage *as_built);
// Where layouts were not timed, makes the verdicts unknown that placement alone could account for.
void lc_placement_cast_doubt(struct lc_triage *triage);
// Whether the gap to be explained is so small, or so unlike that as built, that trials need
// layouts too.
bool lc_placement_matters_to_trials(const struct lc_triage *triage);
