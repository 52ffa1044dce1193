// The one way to write a file. The text is gathered in memory, and reaches the file whole or not at
// all. "-" is the standard output.
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

struct lc_output {
  FILE *file; // to print into
  const char *path;
  FILE *stream; // the pipe, device or open descriptor that the path names; NULL for a plain file
  struct lc_strings inputs;
  char *bytes;
  size_t size;
  struct lc_arena arena;
};

// Call this before any long work. It fails if the path cannot be written, or if it holds one of
// `inputs` (which may be NULL), compiled code or a source. Whether or not it fails, the output must
// be deinitialized.
LC_MUST_CHECK struct lc_error *lc_output_init(struct lc_output *output, const char *path,
                                              const struct lc_strings *inputs);
// For an input that only the work brings to light.
void lc_output_add_input(struct lc_output *output, const char *path);
// Makes the same checks again, and writes. A file stays as it was if this fails.
LC_MUST_CHECK struct lc_error *lc_output_commit(struct lc_output *output);
// Discards what was not committed.
void lc_output_deinit(struct lc_output *output);

// Whether the path names a pipe, a device or an open descriptor.
bool lc_output_is_stream(const char *path);
bool lc_output_is_stdout(const char *path);
