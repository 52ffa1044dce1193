// The source files that a module's DWARF names, as they are on disk now. Any thread may ask.
#pragma once

#include "base/file.h"
#include "base/map.h"
#include "base/unit.h"

struct lc_sources {
  struct lc_strings maps; // each "OLD=NEW"
  char *module_path, *module_folder;
  double module_time;
  struct lc_notes *notes;

  pthread_mutex_t lock;  // guards what follows
  struct lc_arena arena; // the owner deinitializes it
  struct lc_map files;   // by the name that DWARF gives
};

enum lc_source_state { LC_SOURCE_CURRENT, LC_SOURCE_MISSING, LC_SOURCE_CHANGED };

LC_MUST_CHECK struct lc_error *lc_sources_init(struct lc_sources *sources, const char *module_path,
                                               struct lc_strings maps, struct lc_notes *notes);

// Where a file or folder that the build named is now.
const char *lc_sources_locate(const struct lc_sources *sources, const char *path,
                              struct lc_arena *arena);
// A file that has changed since it was compiled also gets a note.
enum lc_source_state lc_sources_check(struct lc_sources *sources, const struct lc_unit_file *file);
// NULL unless the file is current and has that line.
const char *lc_sources_line(struct lc_sources *sources, const struct lc_unit_file *file,
                            uint32_t line, struct lc_arena *arena);
