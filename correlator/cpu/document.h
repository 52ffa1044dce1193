// A YAML document as a tree whose nodes know where they were written.
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

enum lc_node_kind { LC_NODE_TEXT, LC_NODE_LIST, LC_NODE_MAP };

struct lc_node {
  enum lc_node_kind kind;
  const char *file;
  size_t line;
  const char *key;                 // its own, or that of the list that it is in
  const char *text;                // empty for a list or map
  LC_ARRAY_FIELDS(struct lc_node); // its children
};

// The document must be a map. `name` is for messages, and must outlive the tree.
LC_MUST_CHECK struct lc_error *lc_document_read(FILE *file, const char *name,
                                                struct lc_arena *arena, struct lc_node *root);

// NULL if `map` is NULL or has no such key.
struct lc_node *lc_node_find(const struct lc_node *map, const char *key);
// "FILE:LINE: KEY: ..."
__attribute__((returns_nonnull))
LC_MUST_CHECK LC_PRINTF(2, 3) struct lc_error *lc_node_error(const struct lc_node *node,
                                                             const char *format, ...);
