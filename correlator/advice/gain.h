// The speedup that a change to a loop would bring its source loop: at its trip counts, with guards
// and tails, or if those are not known, in the steady state. Each is NaN if the model cannot tell.
#pragma once

#include "advice/rule_context.h"

// Turns a draft of one path into the path that would run after some advice was taken.
typedef void lc_edit_fn(const struct lc_rule_context *context, struct lc_trace *trace);

struct lc_trace lc_edited(const struct lc_rule_context *context, lc_edit_fn *edit,
                          const struct lc_trace *trace);

// The edit is made to each of the loop's paths, and to its peel and tail loops.
double lc_gain_by_edit(const struct lc_rule_context *context, lc_edit_fn *edit);
// If each entry followed another plan, at the same trip counts.
double lc_gain_by_plan(const struct lc_rule_context *context, const struct lc_entry_plan *plan);
// If one iteration of the main loop took `cycles`, and nothing else changed.
double lc_gain_by_cycles(const struct lc_rule_context *context, double cycles);

// If no iteration waited for another, and each took `repeats` times the instructions.
double lc_gain_by_independence(const struct lc_rule_context *context, unsigned repeats);

// A main loop to put before the present loops, which take what it leaves over.
struct lc_new_main {
  unsigned factor;
  unsigned lanes;      // of a scalar loop that is vectorized
  double cycles;       // per source iteration
  double entry_cycles; // that its guards and its final reduction add
};

double lc_gain_by_new_main(const struct lc_rule_context *context, struct lc_new_main main);

// The main loop with other vectors. Its `cycles` are NaN if nothing can be widened.
struct lc_new_main lc_widened_main(const struct lc_rule_context *context, struct lc_widening how,
                                   bool is_independent);
// The main loop with so many copies of its body, which have their own accumulators if
// `splits_sums`.
struct lc_new_main lc_unrolled_main(const struct lc_rule_context *context, unsigned copies,
                                    bool splits_sums);

// Whether it is a vector loop whose longest recurrence adds one lane at a time.
bool lc_adds_in_order(const struct lc_rule_context *context);
// The cycles of a path, wherever its code may lie.
double lc_unplaced_cycles(const struct lc_rule_context *context, const struct lc_trace *trace);
