// What the samples of a profile add to the figures of a group's sides.
#pragma once

#include "diff/comparison.h"

// Gives figures to a side that has none because a factor is not known. They are only good enough
// to suspect causes by, so the group must have been judged already.
void lc_pair_group_scale_by_samples(const struct lc_pair_group *group,
                                    struct lc_function_cache *caches, struct lc_arena *arena);
// Sets `sampled`. The side must still have its traces.
void lc_side_note_samples(struct lc_side_summary *side, const struct lc_profile_module *profile);
