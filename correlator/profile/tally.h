// A module's lists grow by plain appending; these sort them and add up equal entries, in place.
#pragma once

#include "profile/profile.h"

void lc_samples_condense(struct lc_samples *samples);
void lc_branches_condense(struct lc_branches *branches);
// An owner's passages of one kind are also thinned to a few hundred, which keeps their total weight
// and, closely, their distribution.
void lc_observed_paths_condense(struct lc_observed_paths *passages);

// Appends a copy.
void lc_observed_paths_add(struct lc_observed_paths *passages,
                           const struct lc_observed_path *passage, struct lc_arena *arena);
// Appends copies of the lists of `from`, but for its samples.
void lc_profile_module_append(struct lc_profile_module *module,
                              const struct lc_profile_module *from, struct lc_arena *arena);
void lc_profile_module_condense(struct lc_profile_module *module);
