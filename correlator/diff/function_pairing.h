// Finds which function of one build is which of the other.
#pragma once

#include "analysis/result.h"
#include "base/side.h"

// A function that both builds have. A side has several copies if it was cloned, or if it is a
// static function of a header.
struct lc_function_match {
  struct lc_indices copies[LC_SIDE_COUNT]; // the first is the one to compare
};

struct lc_function_matches {
  LC_ARRAY_FIELDS(struct lc_function_match);
  // For each of a side's functions, the index of its match; LC_NO_INDEX if only that side has it.
  uint32_t *of[LC_SIDE_COUNT];
};

// There are none for a saved result.
struct lc_function_matches lc_match_functions(const struct lc_result *base,
                                              const struct lc_result *new, struct lc_arena *arena);
