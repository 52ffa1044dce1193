// What to change in a build, in the parts that a tool can tell apart.
#pragma once

#include "base/position.h"

// Each part may be NULL, and all that are set belong together. All zeros is no change.
struct lc_build_change {
  const char *edit;   // of the source, in words: only a person can make it
  const char *flags;  // to append when compiling and when linking, separated by spaces
  const char *pragma; // a line to put before the loop statement at `at`; in Fortran, a directive
  struct lc_position at;
  const char *without; // a flag to take out, with its argument; `flags` then take its place
};

bool lc_build_change_is_empty(struct lc_build_change change);
// Such a change reaches every loop of the unit, and needs no access to the sources.
bool lc_build_change_is_flags_only(struct lc_build_change change);
// Makes both at once. A change has one pragma and takes out one flag, so those of `second` win.
struct lc_build_change lc_build_change_join(struct lc_build_change first,
                                            struct lc_build_change second, struct lc_arena *arena);
struct lc_build_change lc_build_change_copy(struct lc_build_change change, struct lc_arena *arena);
// "-fopenmp-simd, and #pragma omp simd"; NULL if it is empty.
const char *lc_build_change_text(struct lc_build_change change, struct lc_arena *arena);
