// The words for the pass behind a slower loop.
#pragma once

#include "triage/result.h"

// "licm, on kernel; without it the run takes 0.97", or what was tried. There must have been a
// search.
const char *lc_wording_pass(const struct lc_triage *triage, struct lc_arena *arena);
