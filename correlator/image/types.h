// The types that image.h shares with the files behind it.
#pragma once

#include "base/error.h"
#include "base/target.h"

#include <stdbool.h>

struct lc_image_options {
  bool use_debuginfod;
  struct lc_strings debug_folders; // searched for detached debug info before the system's
};

// The names may come from a detached debug file. What decides control flow, and so loop ids, must
// ask lc_image_callee instead, which knows only the module's own symbols.
struct lc_function {
  const char *symbol;        // as linked, or NULL if it has none, as in a stripped file
  struct lc_strings aliases; // other symbols at this address, as after identical code folding
  const char *member;        // of the archive, or NULL
  // The first starts at the entry point; the others are parts split off from it, such as `.cold`.
  LC_ARRAY(struct lc_range) parts;
};

// Ordered by entry point. Their parts never overlap, and PLT stubs are not among them.
struct lc_functions {
  LC_ARRAY_FIELDS(struct lc_function);
};

struct lc_bytes {
  const uint8_t *data;
  size_t size;
};
