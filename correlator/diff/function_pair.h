// Pairs of whole functions. Each is a group by itself, and is compared as a loop of calls.
#pragma once

#include "diff/comparison.h"

// One for each function that has no loop in at least one build. The pairs are in `arena`.
struct lc_pair_groups lc_function_groups_of(const struct lc_diff *diff, struct lc_arena *arena);
// Whether its code differs, and no profile says that it never ran.
bool lc_function_pair_is_of_interest(const struct lc_diff *diff, const struct lc_pair *pair);
// Whether its samples are for the same work in both builds. They are not if one build inlined it
// somewhere, or inlined something into it. The results must have profiles.
bool lc_function_pair_has_same_calls(const struct lc_diff *diff, const struct lc_pair *pair);
// Sets the sides of the group's comparison, for the call pattern that suits the new build least.
void lc_function_pair_summarize(struct lc_pair_group *group, struct lc_function_cache *caches,
                                struct lc_arena *arena);
