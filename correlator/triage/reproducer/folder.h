// The folder that a reproducer is written to. Each file's first line says that loopcorr wrote it,
// and no other file is ever replaced.
#pragma once

#include "base/error.h"

#define LC_REPORT_NAME "report.md"

struct lc_reproducer_folder {
  const char *path;
  struct lc_strings inputs; // of the command
};

// Call this before any long work. It fails if the report could not be written, and leaves nothing
// behind.
LC_MUST_CHECK struct lc_error *
lc_reproducer_folder_check(const struct lc_reproducer_folder *folder);
// If somebody else's file has the name, a number is added to `*name`.
LC_MUST_CHECK struct lc_error *lc_reproducer_folder_write(const struct lc_reproducer_folder *folder,
                                                          const char **name, const char *text,
                                                          struct lc_arena *arena);
