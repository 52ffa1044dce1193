// A loop and a function that it calls may both show one change. Only one of them is the finding.
#pragma once

#include "triage/result.h"

// Sets `judged_with` in the other.
void lc_triage_join_callers(struct lc_triage *triage);
