// What the recorder needs from the arguments of `clang -cc1`.
#pragma once

#include "compilation.h"
#include "source/front/front.h"
#include "source/pragma.h"

struct lc_options {
  bool makes_code; // not -fsyntax-only, a precompiled header or the like
  const char *triple, *cpu, *folder;
  const char *flags;             // those that steer the optimizer, as the driver spells them
  struct lc_strings prefix_maps; // each "OLD=NEW"; the last that fits applies
  struct lc_dialect dialect;
  struct lc_front_input front;
};

struct lc_options lc_options_read(const struct lc_compilation *compilation, struct lc_arena *arena);
// The name that the debug info has for a file that the preprocessor calls `path`.
const char *lc_options_debug_path(const struct lc_options *options, const char *path,
                                  struct lc_arena *arena);
