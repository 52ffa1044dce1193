// Trip counts that neither a constant, the user nor a profile gives, but that the two sides imply.
#pragma once

#include "diff/pair_group.h"

// Sets `inferred_trips` if it can. The member's `work` must be set.
void lc_member_infer_trips(struct lc_member *member, struct lc_arena *arena);
