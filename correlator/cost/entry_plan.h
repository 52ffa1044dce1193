// An entry plan is all that one entry to a source loop runs when the run-time checks pass: guards,
// peel, main loop, tails and the final reduction. Its cost at a trip count is that of entries that
// follow each other closely, as the rows of a matrix do, and overlap unless a recurrence runs
// through them.
#pragma once

#include "cost/loop_cost.h"

struct lc_entry_loop {
  uint32_t loop;
  uint32_t factor;
  bool is_main;
  const struct lc_trace *body; // its typical path
  double body_cycles;          // of that path
  double cycles;               // the mean over its paths
  double carried_cycles;       // of a recurrence that the next entry waits for, or 0
};

struct lc_entry_plan {
  const struct lc_match *match;
  const struct lc_instance *instance;
  LC_ARRAY(struct lc_entry_loop)
  entry_loops; // in the order that they run; none if some factor is unknown
  LC_ARRAY(const struct lc_remainder *) remainders;
  uint32_t around;                  // the binary loop around it, or LC_NO_INDEX
  uint32_t first_block, last_block; // its code lies within these
  bool ignores_placement;
};

// Who takes the iterations of one entry.
struct lc_trip_split {
  uint64_t *runs;  // for each piece: its binary iterations
  uint64_t *taken; // for each remainder: source iterations
  uint64_t left;   // that no piece took
  uint64_t scalar; // that neither the main loop nor any vector code took
};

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
};

// `loop_cost` has an entry for each of the function's loops.
struct lc_entry_plan lc_entry_plan_of(const struct lc_match *match,
                                      const struct lc_binary_loop *main,
                                      const struct lc_loop_cost *loop_cost, struct lc_arena *arena);
// The same entry plan with only the loops whose factor is at most `factor`; the largest becomes
// main.
struct lc_entry_plan lc_entry_plan_narrowed(const struct lc_entry_plan *plan, uint32_t factor,
                                            struct lc_arena *arena);
struct lc_trip_split lc_entry_plan_split(const struct lc_entry_plan *plan, uint64_t trip_count,
                                         struct lc_arena *arena);
struct lc_entry_cost lc_entry_cost(struct lc_model *model, const struct lc_entry_plan *plan,
                                   uint64_t trip_count);
struct lc_mean_entry lc_entry_plan_mean(struct lc_model *model, const struct lc_entry_plan *plan,
                                        const struct lc_trips *trips, struct lc_arena *arena);
