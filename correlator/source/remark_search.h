// Finds the remark files that belong to a unit. Any thread may ask.
#pragma once

#include "source/scan.h"

struct lc_remark_search {
  const char *module_path;
  struct lc_sources *sources;
  struct lc_strings given_files, given_folders;

  pthread_mutex_t lock; // guards what follows
  struct lc_arena arena;
  struct lc_remark_folder *folders;
  struct lc_remark_file *files;
};

// `paths` are files, which are trusted, and folders to search.
LC_MUST_CHECK struct lc_error *lc_remark_search_init(struct lc_remark_search *search,
                                                     const char *module_path,
                                                     struct lc_strings paths,
                                                     struct lc_sources *sources);
void lc_remark_search_deinit(struct lc_remark_search *search);

struct lc_remarks {
  struct lc_decisions decisions; // that concern the unit's files, named as the unit names them
  bool were_asked_for;           // by the build, whatever became of the files
};

// With `linker_only`, the compile step's files are not looked for. A file that should be there and
// is missing, stale, empty or damaged gets a note.
struct lc_remarks lc_remark_search_unit(struct lc_remark_search *search, const struct lc_unit *unit,
                                        struct lc_compile_commands commands, bool linker_only,
                                        struct lc_arena *arena);
