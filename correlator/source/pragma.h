// What the text of a pragma asks for, and whether the compiler did it.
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
// How many loops of a nest an OpenMP directive divides among threads or tasks; else 0.
unsigned lc_pragma_shared_levels(const char *text);
// The decision that the compiler skipped this pragma as if it were a comment, or NULL.
const struct lc_decision *lc_pragma_skipping(const struct lc_decisions *decisions,
                                             const struct lc_pragma *pragma);

// What the machine code shows of one instance of a loop; 0 where it does not tell.
struct lc_outcome {
  uint32_t factor, vector_width;
  bool fully_unrolled;
};

// Whether the compiler did as a pragma asked, by one instance's decisions and machine code.
enum lc_tristate lc_pragma_honored(const struct lc_pragma *pragma,
                                   const struct lc_decisions *decisions, struct lc_outcome outcome);
