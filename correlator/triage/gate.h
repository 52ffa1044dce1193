// Decides `triage --fail-over`.
#pragma once

#include "triage/result.h"

// Whether the run, or a loop that matters, slowed by more than so many percent.
bool lc_triage_exceeds(const struct lc_triage *triage, double percent);
