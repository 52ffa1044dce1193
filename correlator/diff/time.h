// What profiles say of a nest.
#pragma once

#include "diff/pair_group.h"

// Sets the lead's seconds and coverage.
void lc_nest_note_time(const struct lc_nest *nest, const struct lc_diff *diff);
