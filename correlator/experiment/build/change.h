// Changes to one side's build.
#pragma once

#include "experiment/build/workspace.h"

// All zeros is none.
struct lc_variant_change {
  const char *flags;   // to add, for the shell
  const char *without; // a flag to take out, with its argument
  const char *pragma;  // to put before the loop at `at`, in a copy of the file
  struct lc_position at;
};

struct lc_variant_changes {
  LC_ARRAY_FIELDS(struct lc_variant_change);
};

// "-fno-unroll-loops", "-O2 for -Os", "#pragma GCC unroll 1 at sum.c:12"
const char *lc_variant_change_text(const struct lc_variant_change *change, struct lc_arena *arena);
// Whether it has options for the LLVM in the linker.
bool lc_variant_change_steers_lto(const struct lc_variant_change *change);
LC_MUST_CHECK struct lc_error *lc_variant_change_flags(const struct lc_variant_change *change,
                                                       const struct lc_strings *flags,
                                                       struct lc_arena *arena,
                                                       struct lc_strings *changed);
// Writes the file `from` with the pragma to `to`. Every line keeps its number.
LC_MUST_CHECK struct lc_error *lc_variant_change_source(const struct lc_variant_change *change,
                                                        const char *from, const char *to);
// Each undoes one of the differences between the flags.
struct lc_variant_changes lc_variant_changes_towards(const struct lc_strings *from,
                                                     const struct lc_strings *to,
                                                     struct lc_arena *arena);
