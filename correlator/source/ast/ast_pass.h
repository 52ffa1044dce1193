// The AST pass: parses one translation unit with libclang and describes its loops.
#pragma once

#include "base/error.h"
#include "source/ast/export_reader.h"
#include "source/ast/skipped.h"
#include "source/loop.h"

struct lc_ast_pass_input {
  const char *path;
  // For clang's driver. Never -fopenmp: libclang does not look inside OpenMP directives.
  struct lc_strings flags;
  const char *text; // the file's content
  size_t text_size;
  const char *extra_path, *extra_text; // a header that is not on disk, or NULL
  bool macros_guessed;                 // the compiler may have had further -D flags
  bool features_guessed;               // or other -f, -m and -O flags
  bool openmp;                         // the compiler obeyed `#pragma omp`
  lc_export_reader *next_exported;     // or NULL
};

struct lc_ast_pass_result {
  struct lc_skipped_ranges skipped; // only where the flags are guessed
  struct lc_source_unit unit;       // files are named as the preprocessor names them
  const char *first_error;          // outside the system's headers, or NULL
};

// Errors in the source do not fail the pass: a loop that they may have touched keeps its place and
// its pragmas, and loses the rest.
LC_MUST_CHECK struct lc_error *lc_ast_pass_run(const struct lc_ast_pass_input *input,
                                               struct lc_arena *arena,
                                               struct lc_ast_pass_result *out);
