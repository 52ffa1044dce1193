// What profiles say of a group.
#pragma once

#include "diff/pair_group.h"

// Sets the primary's seconds and coverage.
void lc_pair_group_note_time(const struct lc_pair_group *group);
