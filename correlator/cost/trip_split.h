// Which code takes the iterations of one entry.
#pragma once

#include "cost/entry_plan.h"

struct lc_trip_split {
  uint64_t *runs;    // for each of the plan's loops: its binary iterations
  uint64_t *taken;   // for each remainder: source iterations
  uint64_t left;     // that no loop took
  uint64_t scalar;   // that neither the main loop nor any vector code took
  double skipped;    // the part of the main loop's last iteration that an early exit leaves out
  bool is_cut_short; // it has fewer iterations than the main loop's constant bound
};

struct lc_trip_split lc_entry_plan_split(const struct lc_entry_plan *plan, uint64_t trip_count,
                                         struct lc_arena *arena);
