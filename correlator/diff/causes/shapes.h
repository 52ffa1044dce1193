// Questions about the two sides that several causes ask.
#pragma once

#include "diff/causes/rule.h"

// Whether the slower side works on fewer elements at once.
bool lc_gap_is_narrower(const struct lc_gap *gap);
// Whether a recurrence limits the slower side, and is longer than the other's.
bool lc_gap_is_chained(const struct lc_gap *gap);
// Whether unrolling the primary fully, on one side, is what changed its vectors.
bool lc_gap_unrolling_decided_width(const struct lc_gap *gap);

// What the two causes about vector width have in common.
bool lc_width_applies(const struct lc_gap *gap);
void lc_width_ablate(const struct lc_gap *gap, struct lc_ablation *ablation);
lc_cause_set lc_width_explains(const struct lc_gap *gap);
const char *lc_width_describe(const struct lc_gap *gap);
