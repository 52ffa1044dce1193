// Parts of the sentences in which causes give their evidence.
#pragma once

#include "diff/causes/rule.h"

// "base" or "new"
const char *lc_slow_name(const struct lc_gap *gap);
const char *lc_fast_name(const struct lc_gap *gap);

// "The new build has 3 calls per iteration, against 0"
const char *lc_evidence_of_trait(const struct lc_gap *gap, enum lc_trait trait, const char *noun,
                                 struct lc_arena *arena);
// "START; it is limited by loads"
const char *lc_evidence_with_limit(const struct lc_gap *gap, const char *start,
                                   struct lc_arena *arena);
// Whether the side's hottest trace has an instruction with the mnemonic that `text` starts with.
bool lc_side_has_mnemonic_of(const struct lc_side_summary *side, const char *text);
