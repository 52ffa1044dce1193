// What the text of a pragma asks for.
#pragma once

#include "source/loop.h"

// Which pragmas a compiler read.
struct lc_dialect {
  bool is_gcc, openmp, openmp_simd;
};

// Adds a decision for each pragma that the compiler skipped as if it were a comment.
void lc_source_unit_note_ignored(struct lc_source_unit *unit, struct lc_dialect dialect,
                                 struct lc_arena *arena);

// False for one that merely stands before a loop, such as `#pragma omp barrier`.
bool lc_pragma_concerns_loop(const char *text);
// How many loops of a nest an OpenMP directive deals out to threads or tasks; else 0.
unsigned lc_pragma_shared_levels(const char *text);
// The decision that the compiler skipped this pragma as if it were a comment, or NULL.
const struct lc_decision *lc_pragma_skipping(const struct lc_decisions *decisions,
                                             const struct lc_pragma *pragma);
