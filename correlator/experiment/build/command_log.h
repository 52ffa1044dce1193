// The commands with which a build called the compiler.
#pragma once

#include "base/error.h"

struct lc_build_command {
  const char *folder;          // that it ran in
  struct lc_strings compiler;  // such as "ccache gcc"
  struct lc_strings arguments; // with response files expanded, and without -c and -o
  struct lc_strings sources;   // those of the arguments that it compiles
  const char *output;          // absolute; NULL if each source has an object of its own
  bool links;
};

struct lc_build_commands {
  LC_ARRAY_FIELDS(struct lc_build_command);
};

// Makes a build log its calls of `compiler` under `folder`. The build must be given the compiler
// that this returns, and the PATH that is left in `*search_path`. Nothing is logged if the log
// cannot be set up.
const char *lc_command_log_start(const char *folder, const char *compiler, const char **search_path,
                                 struct lc_arena *arena);
// Those that compiled or linked something. `compiler_words` is the length of their `compiler`.
struct lc_build_commands lc_command_log_read(const char *folder, size_t compiler_words,
                                             struct lc_arena *arena);
// The object that a command which does not link makes of one of its sources.
const char *lc_build_command_object(const struct lc_build_command *command, const char *source,
                                    struct lc_arena *arena);
