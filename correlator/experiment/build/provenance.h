// Proof that two builds of a project are what was asked for.
#pragma once

#include "experiment/build/variant.h"

// The flag that names the copy's sources by the user's files, and marks what is compiled with it.
const char *lc_provenance_flag(const struct lc_variant *build, struct lc_arena *arena);
// Fails if the code that takes the time is left from an earlier build, or lacks what sets its side
// apart. Lesser faults are notes. Both must have been analysed.
LC_MUST_CHECK struct lc_error *lc_provenance_check(const struct lc_variant builds[LC_SIDE_COUNT],
                                                   struct lc_workspace *workspace);
