// One loop statement under study, and how values move from one of its iterations to the next.
#pragma once

#include "source/ast/tree.h"
#include "source/loop.h"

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

// How a value changes per iteration. For a pointer the unit is the byte.
struct lc_ast_evolution {
  enum lc_source_stride kind;
  int64_t delta;
  struct lc_constant value;
};

// body.c
// Whether the node is `do ... while (0)`, which is no loop.
bool lc_node_runs_once(const struct lc_node *node);
struct lc_loop_syntax lc_body_study(struct lc_parse *parse, const struct lc_tree *tree,
                                    const struct lc_node *loop, struct lc_arena *arena);
// Whether the node runs in the loop's iterations, rather than once before them.
bool lc_body_repeats(const struct lc_loop_syntax *body, const struct lc_node *node);
// Whether the node runs exactly once in every iteration that goes on to another.
bool lc_body_always_runs(const struct lc_loop_syntax *body, const struct lc_node *node);

// effects.c: whether a call leaves alone every integer and pointer that its caller can see.
bool lc_call_is_harmless(struct lc_parse *parse, const struct lc_node *call);
// The tree of the function that a call is sure to reach, or NULL.
struct lc_tree *lc_call_target(struct lc_parse *parse, const struct lc_node *call);

// motion.c
struct lc_constant lc_node_constant(const struct lc_node *node);
const struct lc_node *lc_variable_initializer(const struct lc_variable *variable);
struct lc_ast_evolution lc_evolution_of_value(const struct lc_loop_syntax *body,
                                              const struct lc_node *node);
struct lc_ast_evolution lc_evolution_of_address(const struct lc_loop_syntax *body,
                                                const struct lc_node *node);
// What each iteration adds to a variable, in its own units: 0 if it never changes.
struct lc_ast_evolution lc_evolution_of_steps(const struct lc_loop_syntax *body,
                                              const struct lc_variable *variable);

// counter.c
void lc_body_describe_counter(const struct lc_loop_syntax *body, struct lc_source_loop *loop);
// accesses.c
void lc_body_describe_accesses(const struct lc_loop_syntax *body, struct lc_source_loop *loop);
