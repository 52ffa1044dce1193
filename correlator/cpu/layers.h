// Reads a model file, and lays it over the built-in model that it names as its base.
#pragma once

#include "cpu/builtin.h"
#include "cpu/document.h"

// The built-in file that describes the CPU of this name, or NULL.
const struct lc_builtin_model *lc_builtin_find(const char *name);
// Every name that has one.
struct lc_strings lc_builtin_names(struct lc_arena *arena);

// `name` is that of a CPU with a built-in model, or else a path. It must outlive the tree.
LC_MUST_CHECK struct lc_error *lc_layers_read(const char *name, struct lc_arena *arena,
                                              struct lc_yaml *root);
