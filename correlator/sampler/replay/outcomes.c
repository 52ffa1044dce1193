// How unpredictable a branch is, by the better of two simple predictors: the commoner side, or the
// outcome of a fixed number of executions ago. For TTTN repeated, the first misses 25%, and the
// second with a period of 4 misses none. Among so many periods one is always a little better by
// chance, so a period counts only if it halves the misses.
#include "sampler/replay/outcomes.h"

enum { MAX_PERIOD = 32 };

void lc_outcomes_add(struct lc_outcomes *outcomes, enum lc_branch_direction outcome) {
  outcomes->was_undecided |= outcome == LC_UNDECIDED;
  if (outcome != LC_UNDECIDED && outcomes->count < LC_MAX_OUTCOMES)
    outcomes->taken[outcomes->count++] = outcome == LC_TAKEN;
}

struct lc_branch lc_outcomes_tally(const struct lc_outcomes *outcomes) {
  struct lc_branch branch = {.address = outcomes->branch->insn.address};
  size_t count = outcomes->count;
  for (size_t at = 0; at < count; at++)
    branch.taken += outcomes->taken[at];
  branch.not_taken = count - branch.taken;
  uint64_t by_side = branch.missed = LC_MIN(branch.taken, branch.not_taken);
  for (size_t period = 1; period <= MAX_PERIOD && 3 * period <= count && branch.missed; period++) {
    uint64_t missed = 0;
    for (size_t at = period; at < count; at++)
      missed += outcomes->taken[at] != outcomes->taken[at - period];
    missed = missed * count / (count - period);
    if (2 * missed < by_side)
      branch.missed = LC_MIN(branch.missed, missed);
  }
  return branch;
}
