// Successive outcomes of a conditional branch, from a replay or from a breakpoint.
#pragma once

#include "sampler/replay/emulator.h"

enum { LC_MAX_OUTCOMES = 256 };

struct lc_outcomes {
  struct lc_op *branch;
  bool was_undecided; // at some time, by data that a replay cannot compute
  size_t count;
  bool taken[LC_MAX_OUTCOMES];
};

void lc_outcomes_add(struct lc_outcomes *outcomes, enum lc_branch_direction outcome);
struct lc_branch lc_outcomes_tally(const struct lc_outcomes *outcomes);
