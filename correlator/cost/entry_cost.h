// The cycles of one entry to a source loop. Entries are taken to follow each other closely, as the
// rows of a matrix do, and to overlap unless a recurrence runs through them.
#pragma once

#include "cost/entry_plan.h"

struct lc_entry_cost {
  uint64_t trip_count;
  double cycles;       // per entry; NaN if the entry plan is not known
  uint64_t main_trips; // source iterations that the main loop takes
};

// The mean over a distribution of trip counts.
struct lc_mean_entry {
  double cycles; // NaN if most iterations are in entries so short that no known code runs
  double iterations;
  double *runs, *taken, scalar; // as in lc_trip_split
  struct lc_indices guards;     // of the commonest entry, if they take any time beside its loops
};

struct lc_entry_cost lc_entry_cost(struct lc_model *model, const struct lc_entry_plan *plan,
                                   uint64_t trip_count);
struct lc_mean_entry lc_entry_plan_mean(struct lc_model *model, const struct lc_entry_plan *plan,
                                        const struct lc_trips *trips, struct lc_arena *arena);
