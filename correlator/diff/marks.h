// Which of a part's instructions count towards which trait.
#pragma once

#include "diff/workload.h"

#define LC_MARK(trait) (UINT32_C(1) << LC_TRAIT_##trait)
// One more, which is no trait: the step computes from values that never change.
#define LC_RECOMPUTES (UINT32_C(1) << LC_TRAIT_COUNT)

// For each step, a bit for each trait.
uint32_t *lc_marks_of(const struct lc_part *part, struct lc_arena *arena);

// The mispredictions that one run of the part may bring: as a profile counted them, else as if the
// branches on data were coins.
double lc_part_misses(const struct lc_part *part, const uint32_t *marks);
