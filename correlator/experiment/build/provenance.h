// Checks that the variants of a project were compiled as they were asked to be.
#pragma once

#include "experiment/variant.h"

// The flag that names the copy's sources by the user's files, and marks what is compiled with it.
const char *lc_provenance_flag(const struct lc_variant *variant, struct lc_arena *arena);
// Fails if the code that takes the time is left from an earlier build, or lacks what sets the
// variants apart. Lesser faults are notes. The variants must have been analysed, and have no
// pragma.
LC_MUST_CHECK struct lc_error *lc_provenance_check(const struct lc_variant *variants, size_t count);
