// What clang was asked to compile.
#pragma once

#include "source/ast/export_reader.h"

#include <stdbool.h>
#include <stddef.h>

struct lc_compilation {
  const char *const *arguments; // of `clang -cc1`
  size_t argument_count;
  const char *path, *text; // the main file; no text for a syntax tree, such as a .pcm
  size_t text_size;
  const char *predefines;
  bool is_cxx;
  lc_export_reader *next_exported;
};
