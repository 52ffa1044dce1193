// A YAML document as a tree whose nodes know where they were written.
#pragma once

#include "base/error.h"

enum lc_yaml_kind { LC_YAML_TEXT, LC_YAML_LIST, LC_YAML_MAP };

struct lc_yaml {
  enum lc_yaml_kind kind;
  const char *file;
  size_t line;
  const char *key;                 // its own, or that of the list that it is in
  const char *text;                // empty for a list or map
  LC_ARRAY_FIELDS(struct lc_yaml); // its children
};

// The document must be a map, and a zero must follow its bytes. `name` is for messages, and must
// outlive the tree.
LC_MUST_CHECK struct lc_error *lc_yaml_parse(const char *bytes, size_t size, const char *name,
                                             struct lc_arena *arena, struct lc_yaml *root);

// NULL if `map` is NULL or has no such key.
struct lc_yaml *lc_yaml_find(const struct lc_yaml *map, const char *key);
// Continues the CRC `checksum` over the keys and values. Comments and layout do not count.
uint32_t lc_yaml_checksum(const struct lc_yaml *node, uint32_t checksum);
// "FILE:LINE: KEY: ..."
__attribute__((returns_nonnull))
LC_MUST_CHECK LC_PRINTF(2, 3) struct lc_error *lc_yaml_error(const struct lc_yaml *node,
                                                             const char *format, ...);
