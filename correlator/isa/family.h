// Instructions are sorted into families by name. An architecture lists its families in a table of
// shell patterns, and remembers the answer for each opcode.
#pragma once

#include "base/text.h"
#include "isa/insn.h"

struct lc_opcode_family {
  const char *patterns; // separated by spaces
  enum lc_operation operation;
  unsigned traits; // bits that the architecture defines
};

// The first family that matches. Every table ends with "*", so there is always one.
const struct lc_opcode_family *lc_opcode_family_find(const struct lc_opcode_family *table,
                                                     const char *name);
