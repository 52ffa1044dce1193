// Finds the compiler pass behind a slower loop.
#pragma once

#include "triage/result.h"

// Sets the triage's `pass`, and adds to its trials. The pair must have both sides.
LC_MUST_CHECK struct lc_error *lc_pass_search(struct lc_triage *triage, const struct lc_pair *pair);
