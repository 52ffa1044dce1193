// Preprocessing tokens, with just enough macro expansion to see a _Pragma that macros wrote.
#pragma once

#include "source/ast/tree.h"

struct lc_token {
  const char *text;
  bool follows_space;
  struct lc_offset at; // for a macro's tokens, the macro's use
};

struct lc_tokens {
  LC_ARRAY_FIELDS(struct lc_token);
};

void lc_macros_define(struct lc_parse *parse, CXCursor definition);
// The latest definition, or a null cursor.
CXCursor lc_macros_find(struct lc_parse *parse, const char *name);

// The tokens that start within [from, to), without comments.
struct lc_tokens lc_tokens_read(struct lc_parse *parse, struct lc_offset from, unsigned to,
                                struct lc_arena *arena);
struct lc_tokens lc_tokens_expand(struct lc_parse *parse, struct lc_tokens tokens,
                                  struct lc_arena *arena);
char *lc_tokens_join(struct lc_tokens tokens, struct lc_arena *arena);
