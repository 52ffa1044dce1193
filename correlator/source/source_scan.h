// The loops of several sources, by the AST pass alone.
#pragma once

#include "base/error.h"
#include "source/loop.h"

struct lc_source_scan {
  struct lc_strings paths;  // with none, every C and C++ file of the build
  const char *build_folder; // holds compile_commands.json, or NULL to look above each source
  struct lc_strings flags;  // added to the build's
};

// Gives each loop outside the system's headers once. An error in a source becomes a note.
LC_MUST_CHECK struct lc_error *lc_source_scan_run(const struct lc_source_scan *request,
                                                  struct lc_notes *notes, struct lc_arena *arena,
                                                  struct lc_source_unit *out);
