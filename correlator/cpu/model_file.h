// Reads a model file, and merges it with the built-in model that it names as its base.
#pragma once

#include "cpu/yaml.h"

// A file of uarch-models/. The build turns that folder into a table, whose last row has no name.
struct lc_builtin_model {
  const char *name; // of the file, without ".yaml"
  const char *text;
};
extern const struct lc_builtin_model lc_builtin_models[];

// The built-in file that describes the CPU of this name, or NULL.
const struct lc_builtin_model *lc_builtin_find(const char *name);
// Every CPU that has a built-in file, of either architecture.
struct lc_strings lc_builtin_names(struct lc_arena *arena);

// `name` is that of a CPU with a built-in model, or else a path. It must outlive the tree.
LC_MUST_CHECK struct lc_error *lc_model_file_read(const char *name, struct lc_arena *arena,
                                                  struct lc_yaml *root);
