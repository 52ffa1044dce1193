// What a flag that the AST pass was not given could have changed.
#pragma once

#include "source/ast/loop_syntax.h"

// Finds the text of `file` that an #if would let a command line replace.
void lc_macro_dependence_add_file(struct lc_parse *parse, CXFile file);

struct lc_macro_dependence {
  bool types;     // the size of an element may differ
  bool constants; // a bound, a step or a subscript may
};

struct lc_macro_dependence lc_macro_dependence_about(const struct lc_loop_syntax *syntax);
