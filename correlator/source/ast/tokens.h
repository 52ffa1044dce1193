// Preprocessing tokens, with just enough macro expansion to see a _Pragma that macros wrote.
#pragma once

#include "source/ast/tree.h"
#include "source/loop.h"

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
void lc_macros_clear(struct lc_parse *parse);

// The tokens that start within [from, to), without comments.
struct lc_tokens lc_tokens_read(struct lc_parse *parse, struct lc_offset from, unsigned to,
                                struct lc_arena *arena);
struct lc_tokens lc_tokens_expand(struct lc_parse *parse, struct lc_tokens tokens,
                                  struct lc_arena *arena);
char *lc_tokens_join(struct lc_tokens tokens, struct lc_arena *arena);

// pragmas.c: fills in the loop's pragmas and `start`. `earlier` counts the loops with this keyword
// that the same use of a macro wrote before it.
void lc_node_describe_pragmas(struct lc_parse *parse, const struct lc_node *node, unsigned earlier,
                              struct lc_source_loop *loop);
// Leaves out what #if left out and all directives, but for a pragma in the form of an operator;
// then expands macros.
struct lc_tokens lc_tokens_preprocess(struct lc_parse *parse, struct lc_tokens tokens,
                                      struct lc_arena *arena);
// `string` is the operand of a _Pragma.
void lc_loop_add_pragma(struct lc_parse *parse, struct lc_token string,
                        struct lc_source_loop *loop);
