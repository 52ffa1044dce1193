// An ablation takes out of a trace what some causes are about, to see how much of a gap they make.
#pragma once

#include "diff/side_summary.h"

// All zeros takes nothing out.
struct lc_ablation {
  // The instructions, or memory operands, with any of these. classify.c gives the marks, and
  // ablate_insn says how each is taken out.
  uint32_t marks;
  unsigned chains; // the recurrences of these kinds: a bit for each enum lc_recurrence_kind
  bool control;    // counters and exit tests
  bool stalls;
  // What no edit of a trace can show: cycles of the slower side that are simply taken off.
  double saved_cycles;
};

struct lc_ablation lc_ablation_union(struct lc_ablation a, struct lc_ablation b);
bool lc_ablation_edits(const struct lc_ablation *ablation);
// The fraction of the side's cycles that its edits leave; NaN if it has no code.
double lc_remaining_fraction(const struct lc_side_summary *side,
                             const struct lc_ablation *ablation);
