// A small input and two commands, with which a compiler's developer can see a regression.
#pragma once

#include "diff/diff.h"

// Files are named as in the reproducer's folder, where the commands run. The base stands for the
// fast side.
struct lc_reproducer {
  const struct lc_pair *pair; // NULL if there is none

  // IR, or for GCC a preprocessed source. Both are one file if that gives both sides.
  const char *inputs[LC_SIDE_COUNT];
  const char *commands[LC_SIDE_COUNT]; // for the shell; each prints assembly
  bool omits_pass;                     // the fast command is the slow one without the pass

  const char *text; // of the slow side's input
  bool is_ir, names_cpu;
  size_t lines, unreduced_lines; // the second is 0 unless llvm-reduce made it smaller

  double ratio;     // modelled, of the two outputs; NaN if unknown
  bool shows_gap;   // that ratio bears out the builds'
  bool is_faithful; // the outputs have the code of the builds

  const char *before, *after; // the pass; NULL if there is none, or it could not be printed
};
