// Takes a command line apart as clang does, by clang's own table of options.
#pragma once

#include "base/array.h"

#include <stdbool.h>

struct lc_driver_option {
  const char *name;    // with aliases resolved: "-D" for --define-macro; NULL for an input file
  const char *value;   // the first, or NULL if it takes none
  const char *written; // one word that means the same; NULL if it takes a value in another word
  bool is_feature;     // of the groups -f, -m and -O
};

struct lc_driver_options {
  LC_ARRAY_FIELDS(struct lc_driver_option);
};

// The driver's options, or with `for_frontend` those of `clang -cc1`. What clang does not know,
// such as an option of GCC's alone, is left out.
struct lc_driver_options lc_driver_options_parse(struct lc_strings words, bool for_frontend,
                                                 struct lc_arena *arena);
