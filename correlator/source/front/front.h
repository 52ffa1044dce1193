// The front pass: parses one translation unit with libclang and describes its loops.
#pragma once

#include "base/error.h"
#include "source/loop.h"

struct lc_front_input {
  const char *path;
  // For clang's driver. Never -fopenmp: libclang does not look inside OpenMP directives.
  struct lc_strings flags;
  const char *text; // stands in for the file's content, or NULL
  size_t text_size;
  bool openmp; // the compiler obeyed `#pragma omp`
};

struct lc_front_result {
  struct lc_source_unit unit; // files are named as the preprocessor names them
  struct lc_strings files;    // all that it read
  const char *first_error;    // outside the system's headers, or NULL
};

// Errors in the source do not fail the pass: a loop that they may have touched keeps its place and
// its pragmas, and loses the rest.
LC_MUST_CHECK struct lc_error *lc_front_run(const struct lc_front_input *input,
                                            struct lc_arena *arena, struct lc_front_result *out);
