// The times of the functions that a diff pairs, from two variants that ran in the same rounds.
#pragma once

#include "diff/function_pairing.h"
#include "experiment/variant.h"
#include "triage/time_group.h"

// A group for each of the matches.
struct lc_time_group *lc_function_times(const struct lc_variant *const *variants,
                                        const struct lc_function_matches *matches,
                                        struct lc_arena *arena);
