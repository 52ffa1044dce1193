// The files of uarch-models/, which the build turns into C.
#pragma once

struct lc_builtin_model {
  const char *name; // the file's, without ".yaml"
  const char *text;
};

// The last has no name.
extern const struct lc_builtin_model lc_builtin_models[];
