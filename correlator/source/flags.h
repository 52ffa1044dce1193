// What libclang is told of a compiler's command line. The line may come from a binary, so it is not
// trusted: nothing that loads code, runs a program or writes a file gets through.
#pragma once

#include "source/compilation_database.h"
#include "source/pragma.h"
#include "source/sources.h"

struct lc_parse_flags {
  struct lc_strings arguments; // the whole line, with response files expanded
  struct lc_strings general;   // for the preprocessor, and the language
  struct lc_strings features;  // -f, -m, -O and -std: libclang may refuse another compiler's
  const char *target, *cpu;    // or NULL
  struct lc_dialect dialect;
  bool macros_guessed;   // the compiler may have had other -D flags
  bool features_guessed; // or other features
  const char *lost_file; // a response file that is the cause, or NULL
};

// `words` are the compiler's arguments. Paths are resolved against `folder`, and then located by
// `sources` if that is not NULL.
struct lc_parse_flags lc_parse_flags_pick(struct lc_strings words, const char *folder,
                                          const struct lc_sources *sources, struct lc_arena *arena);
// The same for a build's command, which starts with the compiler or with what launches it.
struct lc_parse_flags lc_parse_flags_of_command(const struct lc_compile_command *command,
                                                const struct lc_sources *sources,
                                                struct lc_arena *arena);
// For code that either may have compiled: keeps what they share, and marks the rest as guessed.
void lc_parse_flags_intersect(struct lc_parse_flags *flags, const struct lc_parse_flags *other);
