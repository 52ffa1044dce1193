// The instructions that a loop would run if it used wider vectors.
#pragma once

#include "model/edit.h"

enum lc_widening_scope { LC_WIDEN_FP_ARITHMETIC, LC_WIDEN_ALL };

struct lc_widening {
  enum lc_widening_scope scope;
  unsigned bits;     // of the vectors
  bool packs_arrays; // as if every array were walked with unit stride
};

struct lc_widened {
  // Does the work of so many iterations. 1 if nothing can be widened; the trace is then empty.
  unsigned factor;
  // Has the right demands on the front end and the ports, but its dependencies mean nothing.
  struct lc_trace trace;
};

struct lc_widened lc_widen(const struct lc_trace *trace, struct lc_widening how,
                           const struct lc_cpu *cpu, struct lc_editor editor);
