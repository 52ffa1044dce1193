// Arguments that a command line takes from files: @FILE, and clang's --config FILE.
#pragma once

#include "source/sources.h"

struct lc_arguments {
  struct lc_strings words;
  const char *lost_file; // the first that is gone, unreadable or newer than the module; or NULL
};

// For a command that has yet to run in the current folder. It expands only each @FILE that can be
// read, and leaves the rest to the compiler.
struct lc_strings lc_response_files_inline(struct lc_strings words, struct lc_arena *arena);
// The compiler ran in `folder`. Files are located by `sources` if that is not NULL.
struct lc_arguments lc_response_files_expand(struct lc_strings words, const char *folder,
                                             const struct lc_sources *sources,
                                             struct lc_arena *arena);
