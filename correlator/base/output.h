// A file that appears whole or not at all: it is written under another name beside its place, and
// renamed when it is complete.
#pragma once

#include "base/error.h"

#include <stdio.h>

struct lc_output {
  FILE *file;
  const char *path;
  char *draft_path; // NULL for a device or a pipe, which is written directly
};

// Whether or not this fails, the output must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_output_init(struct lc_output *output, const char *path);
// Fails if any write did, as on a full disk.
LC_MUST_CHECK struct lc_error *lc_output_commit(struct lc_output *output);
// Discards what was not committed.
void lc_output_deinit(struct lc_output *output);
