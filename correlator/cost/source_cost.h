// The cost of a source loop. Every command gets its cycles per source iteration here.
#pragma once

#include "cost/context.h"
#include "cost/versions.h"

// The deliberate differences between commands. All zeros gives the cycles that
// samples in the loop's own instructions would show.
struct lc_cost_options {
  bool includes_callees; // with the code of callees; else a call costs what an empty one does
  bool
      callees_are_libraries; // those are the math library's functions that the profile's run called
  bool ignores_placement;    // of the code and the data across cache lines
  bool ignores_observed_recurrences;
};

// For comparing two builds: one may have inlined a callee, a loop moves whenever other code
// changes, and only one build's profile may show a dependence.
#define LC_COMPARED_COST                                                                           \
  ((struct lc_cost_options){                                                                       \
      .includes_callees = true, .ignores_placement = true, .ignores_observed_recurrences = true})

struct lc_cost_query {
  struct lc_decoded_function *function;
  const struct lc_instance *instance;
  // Without items for the steady state. Code that is no loop then counts as one iteration.
  struct lc_trips trips;
  struct lc_role_seconds seconds; // all zeros without a profile
  struct lc_cost_options options;
};

// One path of a binary loop, or a stretch of straight-line code.
struct lc_weighted_trace {
  const struct lc_match *match;
  const struct lc_trace *trace;
  const struct lc_timing *timing;
  double runs;   // per source iteration
  double factor; // source iterations in one run
  // NULL for straight-line code. Calls of a function, one after another, have just the second.
  const struct lc_binary_loop *binary_loop;
  const struct lc_loop_cost *loop_cost;
  size_t path;
  // If it is of a peel, a tail or a remainder: the typical path of the main loop that it serves.
  const struct lc_weighted_trace *serves;
};

// Per source iteration, nested loops excluded. What is not known is NaN.
struct lc_source_cost {
  double cycles;
  double steady_cycles; // if every iteration ran in a main or fallback loop, with no guards
  LC_ARRAY(struct lc_weighted_trace) traces;
  double left_over, in_fallbacks; // the shares of the iterations that scalar tails and those take
  bool entries_wait;              // for each other, by a recurrence through the loop around
  bool loads_wait;                // for its stores, where the code does not show that they meet
};

struct lc_source_cost lc_cost_source_loop(struct lc_cost_context *context,
                                          const struct lc_cost_query *query,
                                          struct lc_arena *arena);

// Whether an instruction of this binary loop is a guard or a remainder of a loop inside it, and so
// counts for that one.
bool lc_serves_inner_loop(const struct lc_match *match, uint32_t loop,
                          const struct lc_trace_insn *traced);

static inline double lc_weighted_cycles(const struct lc_weighted_trace *trace) {
  return trace->runs * trace->timing->cycles;
}
