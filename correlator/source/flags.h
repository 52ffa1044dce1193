// Picks from a compiler's arguments those that affect parsing. They may come from a binary, so
// they are not trusted: none that loads code, writes a file or reads further flags gets through.
#pragma once

#include "source/pragma.h"
#include "source/sources.h"

struct lc_parse_flags {
  struct lc_strings general;
  struct lc_strings machine; // -march and its kind, which another compiler may spell differently
  const char *target, *cpu;  // or NULL
  struct lc_dialect dialect;
};

// Paths are resolved against `folder`, and then located by `sources` if that is not NULL.
struct lc_parse_flags lc_parse_flags_pick(struct lc_strings arguments, const char *folder,
                                          const struct lc_sources *sources, struct lc_arena *arena);
