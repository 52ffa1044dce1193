// Arguments that a command line takes from files: @FILE, and clang's --config FILE.
#pragma once

#include "source/sources.h"

struct lc_arguments {
  struct lc_strings words;
  const char *lost_file; // the first that is gone, unreadable or newer than the module; or NULL
};

// The compiler ran in `folder`. Files are located by `sources` if that is not NULL.
struct lc_arguments lc_response_files_expand(struct lc_strings words, const char *folder,
                                             const struct lc_sources *sources,
                                             struct lc_arena *arena);
