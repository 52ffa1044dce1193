// Finds a model file, and lays it over the one that it names as its base.
#pragma once

#include "cpu/document.h"

// The text of the built-in file of this name, or NULL.
const char *lc_builtin_text(const char *name);
// `name` is a built-in file's, or else a path.
LC_MUST_CHECK struct lc_error *lc_layers_read(const char *name, struct lc_arena *arena,
                                              struct lc_yaml *root);
