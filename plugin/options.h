// What the recorder needs from the arguments of `clang -cc1`.
#pragma once

#include "compilation.h"
#include "source/ast/ast_pass.h"
#include "source/pragma.h"

// How much of the source the user's flags let into the object.
enum lc_debug_level {
  LC_DEBUG_NONE,
  LC_DEBUG_LINES, // positions and functions: line tables only, or the rest goes to a .dwo file
  LC_DEBUG_FULL,
};

struct lc_options {
  bool makes_code;         // not -fsyntax-only, a precompiled header or the like
  bool reads_syntax_trees; // of modules or a precompiled header
  enum lc_debug_level debug_level;
  unsigned timeout;         // for the AST pass, in seconds; 0 for the default
  const char *skipped_pass; // the class of a pass on the IR that must not run, or NULL
  const char *path, *triple, *cpu;
  const char *folder;            // the compiler's, as the debug info names it
  const char *flags;             // those that steer the optimizer, as the driver spells them
  struct lc_strings prefix_maps; // each "OLD=NEW"; the last that fits applies
  struct lc_dialect dialect;
  struct lc_ast_pass_input ast_input;
};

struct lc_options lc_options_read(const struct lc_compilation *compilation, struct lc_arena *arena);
// The name that the debug info has for a file that the preprocessor calls `path`.
const char *lc_options_debug_path(const struct lc_options *options, const char *path,
                                  struct lc_arena *arena);
