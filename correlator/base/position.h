// Places in source files. DWARF, the plugin data and the user must agree on a file's name, so every
// path goes through lc_path_resolve before it is stored.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

// Lines and columns count from 1; 0 is unknown.
struct lc_position {
  const char *file;
  uint32_t line, column;
};

// Orders by line, then column; the files are not looked at.
int lc_position_compare(struct lc_position a, struct lc_position b);
bool lc_position_equal(struct lc_position a, struct lc_position b);

// Joins a relative `path` to `folder`, which may be NULL, and drops "." and "name/.." without
// asking the file system: the files may be gone.
char *lc_path_resolve(struct lc_arena *arena, const char *folder, const char *path);
const char *lc_path_name(const char *path);
// Whether `tail` is the last whole components of `path`: "b/c.h" of "/a/b/c.h", but not ".h".
bool lc_path_ends_with(const char *path, const char *tail);
