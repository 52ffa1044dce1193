// What DWARF says about one translation unit. image/ fills it in, and source/ finds the unit's
// loops by it.
#pragma once

#include "base/producer.h"

#include <stdbool.h>
#include <string.h>

struct lc_unit_file {
  const char *path;
  bool has_md5;
  uint8_t md5[16];
};

struct lc_unit {
  const char *path;           // of the main source file, resolved against `folder`
  const char *folder;         // where the compiler ran, or NULL
  const char *written_folder; // the same, spelled as the compiler wrote it
  struct lc_producer producer;
  LC_ARRAY(struct lc_unit_file) files; // of its line table
};

// Asks the line table whether any code came from the lines [first_line, last_line] of a file.
struct lc_line_table_query {
  bool (*has_code)(void *context, const char *file, uint32_t first_line, uint32_t last_line);
  void *context;
};

static inline bool lc_unit_is_gcc(const struct lc_unit *unit) {
  return unit->producer.family == LC_COMPILER_GCC;
}
