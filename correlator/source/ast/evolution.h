// How values change from one iteration of a source loop to the next.
#pragma once

#include "source/ast/loop_syntax.h"

// How a value changes per iteration. For a pointer the unit is the byte.
struct lc_ast_evolution {
  enum lc_source_stride kind;
  int64_t delta;
  struct lc_constant value;
};

struct lc_ast_evolution lc_evolution_of_value(const struct lc_loop_syntax *syntax,
                                              const struct lc_node *node);
struct lc_ast_evolution lc_evolution_of_address(const struct lc_loop_syntax *syntax,
                                                const struct lc_node *node);
// What each iteration adds to a variable, in its own units: 0 if it never changes.
struct lc_ast_evolution lc_evolution_of_steps(const struct lc_loop_syntax *syntax,
                                              const struct lc_variable *variable);
