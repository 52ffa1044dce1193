// Reads the files that -fsave-optimization-record leaves. Positions name files as the compiler did.
#pragma once

#include "base/error.h"
#include "source/loop.h"

// Each adds what it read before any error.
LC_MUST_CHECK struct lc_error *lc_llvm_remarks_read(const char *path, struct lc_arena *arena,
                                                    struct lc_decisions *decisions);
LC_MUST_CHECK struct lc_error *lc_gcc_remarks_read(const char *path, struct lc_arena *arena,
                                                   struct lc_decisions *decisions);
