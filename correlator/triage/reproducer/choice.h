// Finds the smallest input that shows a loop's regression.
#pragma once

#include "triage/reproducer/draft.h"

// `draft` comes with its triage, pair and folder. `*owner` is the side whose compiler printed the
// slow input. It is an error if no draft gives two different outputs.
LC_MUST_CHECK struct lc_error *lc_draft_choose(struct lc_draft *draft, enum lc_side *owner);
