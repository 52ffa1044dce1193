// An entry plan is all that one entry to a source loop runs when the run-time checks pass: guards,
// peel, main loop, tails and the final reduction.
#pragma once

#include "cost/loop_cost.h"

struct lc_entry_loop {
  uint32_t loop;
  uint32_t factor;
  bool is_main;
  uint64_t samples;
  const struct lc_trace *body; // its typical path
  double body_cycles;          // of that path
  double cycles;               // the mean over its paths
  double carried_cycles;       // of a recurrence that the next entry waits for, or 0
};

struct lc_entry_plan {
  const struct lc_match *match;
  const struct lc_instance *instance;
  // In the order that they run; none if some factor is unknown.
  LC_ARRAY(struct lc_entry_loop) entry_loops;
  LC_ARRAY(const struct lc_remainder *) remainders;
  uint32_t around;                         // the binary loop around it, or LC_NO_INDEX
  uint32_t first_block, last_block;        // its code lies within these
  const struct lc_profile_module *profile; // or NULL
  bool ignores_placement;
};

// `loop_cost` has an entry for each of the function's loops.
struct lc_entry_plan lc_entry_plan_of(const struct lc_match *match,
                                      const struct lc_binary_loop *main,
                                      const struct lc_loop_cost *loop_cost,
                                      const struct lc_profile_module *profile,
                                      struct lc_arena *arena);
// The same entry plan with only the loops whose factor is at most `factor`; the largest becomes
// main.
struct lc_entry_plan lc_entry_plan_narrowed(const struct lc_entry_plan *plan, uint32_t factor,
                                            struct lc_arena *arena);

// Whether an instruction between the plan's loops is its guard code, and how many of a block's are.
bool lc_entry_plan_has_guard(const struct lc_entry_plan *plan, uint32_t insn);
uint32_t lc_entry_plan_guard_count(const struct lc_entry_plan *plan, uint32_t block);
