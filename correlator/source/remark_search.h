// Finds the remark files that belong to a unit. Any thread may ask.
#pragma once

#include "base/memo.h"
#include "source/compilation_database.h"
#include "source/loop.h"
#include "source/sources.h"

struct lc_remark_search {
  struct lc_sources *sources;
  struct lc_strings given_files, given_folders;

  struct lc_memo
      memo; // of the folders listed and the files read; the owner deinitializes its arena
};

// `paths` are files, which are trusted, and folders to search.
LC_MUST_CHECK struct lc_error *lc_remark_search_init(struct lc_remark_search *search,
                                                     struct lc_strings paths,
                                                     struct lc_sources *sources);

struct lc_remarks {
  struct lc_decisions decisions; // that concern the unit's files, named as the unit names them
  bool were_asked_for;           // by the build, whatever became of the files
};

// With `linker_only`, the compile step's files are not looked for. A file that should be there and
// is missing, stale, empty or damaged gets a note.
struct lc_remarks lc_remark_search_unit(struct lc_remark_search *search, const struct lc_unit *unit,
                                        struct lc_compile_commands commands, bool linker_only,
                                        struct lc_arena *arena);
