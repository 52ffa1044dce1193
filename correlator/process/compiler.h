// Asks a compiler what it is, and which flag makes it record its decisions.
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <stdbool.h>

struct lc_decision_source {
  // It loads the plugin, or else asks for optimization records; NULL if neither works.
  const char *flag;
  bool is_clang, has_plugin;
};

// The flag that loads loopcorr.so; NULL if that is not where it belongs.
const char *lc_plugin_flag(struct lc_arena *arena);
// `compiler` is a shell command, such as "ccache gcc". False unless it takes GCC's basic flags.
bool lc_decision_source_of(const char *compiler, struct lc_arena *arena,
                           struct lc_decision_source *out);
// The first line of its --version, or NULL.
const char *lc_compiler_version(const char *compiler, struct lc_arena *arena);
// The passes that a GCC runs with these flags, in their order: "tree-lim2", "rtl-ce1", ...
struct lc_strings lc_gcc_passes(const char *compiler, const char *flags, struct lc_arena *arena);
