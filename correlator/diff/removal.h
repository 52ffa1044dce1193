// What a part would cost without the instructions or the waiting that a cause is about. The same
// removal on both sides tells how much of their gap goes with that cause.
#pragma once

#include "diff/marks.h"

struct lc_removal {
  uint32_t marks; // accesses with one of these go, and likewise shuffles and divisions
  bool control;   // the counters and the exit test, which unrolling thins out
  bool stalls;
  unsigned chains; // a bit for each enum lc_chain
};

// The cycles of one run.
double lc_part_cycles_without(const struct lc_part *part, const uint32_t *marks,
                              struct lc_removal removal, struct lc_model *model);
