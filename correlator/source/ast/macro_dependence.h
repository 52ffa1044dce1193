// What a flag that the front pass was not given could have changed.
#pragma once

#include "source/ast/body.h"

// Finds the text of `file` that an #if would let a command line replace.
void lc_doubts_add_file(struct lc_parse *parse, CXFile file);

struct lc_doubts {
  bool types;     // the size of an element may differ
  bool constants; // a bound, a step or a subscript may
};

struct lc_doubts lc_doubts_about(const struct lc_loop_syntax *body);
