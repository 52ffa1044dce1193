// Shrinks a draft's IR with llvm-reduce.
#pragma once

#include "triage/reproducer/draft.h"

// The draft must show its gap, and have one input. The model tests at most `max_tests` smaller
// versions. Nothing happens if the toolchain, whose IR it is, has no llvm-reduce.
LC_MUST_CHECK struct lc_error *
lc_draft_reduce(struct lc_draft *draft, const struct lc_toolchain *toolchain, unsigned max_tests);
