// Reads the files that LLVM's -fsave-optimization-record leaves.
#pragma once

#include "base/error.h"
#include "source/loop.h"

// Adds what it read before any error. Positions name files as the compiler did.
LC_MUST_CHECK struct lc_error *lc_llvm_remarks_read(const char *path, struct lc_arena *arena,
                                                    struct lc_decisions *decisions);
