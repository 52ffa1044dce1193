// The guard code that one entry runs between the loops of its plan.
#pragma once

#include "cost/trip_split.h"

// Returns the instructions before each of the plan's loops, and then those after the last.
struct lc_indices *lc_entry_guards(const struct lc_entry_plan *plan,
                                   const struct lc_trip_split *split, struct lc_arena *arena);
