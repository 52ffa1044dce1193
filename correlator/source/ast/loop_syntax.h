// The parts of one loop statement, and the control flow and side effects within it.
#pragma once

#include "source/ast/tree.h"

struct lc_loop_syntax {
  struct lc_parse *parse;
  const struct lc_tree *tree;
  const struct lc_node *loop;
  const struct lc_node *init, *condition, *increment, *statement; // all but the last may be NULL
  const struct lc_node *range, *element;                          // of a range-for
  bool header_is_unclear; // a macro wrote a `for` that lacks a part, and it is not known which
  uint32_t first_skipped; // a jump may pass over the statement's nodes from this index on
  bool has_early_exit;
  bool has_label;
  bool has_unknown_effects; // a call or an asm statement may change any memory
  LC_ARRAY(CXType) stored_types;
};

// Whether the node is `do ... while (0)`, which is no loop.
bool lc_node_runs_once(const struct lc_node *node);
struct lc_loop_syntax lc_loop_syntax_of(struct lc_parse *parse, const struct lc_tree *tree,
                                        const struct lc_node *loop, struct lc_arena *arena);
// Whether the node runs in the loop's iterations, rather than once before them.
bool lc_syntax_repeats(const struct lc_loop_syntax *syntax, const struct lc_node *node);
// Whether the node runs exactly once in every iteration that goes on to another.
bool lc_syntax_always_runs(const struct lc_loop_syntax *syntax, const struct lc_node *node);
