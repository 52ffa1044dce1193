// The times of the functions that a diff pairs, from two variants that ran in the same rounds.
#pragma once

#include "triage/paired_times.h"

// Sets `functions` and `function_groups`.
void lc_paired_times_add_functions(struct lc_paired_times *times, struct lc_arena *arena);
