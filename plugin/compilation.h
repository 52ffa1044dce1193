// What clang was asked to compile.
#pragma once

#include <stddef.h>

struct lc_compilation {
  const char *const *arguments; // of `clang -cc1`
  size_t argument_count;
  const char *path, *text; // the main file; the text must outlive the recorder
  size_t text_size;
  const char *predefines;
};
