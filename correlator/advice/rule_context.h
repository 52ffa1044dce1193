// What every rule is given: one main loop, with all that is known of it.
#pragma once

#include "advice/build_info.h"
#include "cost/entry_cost.h"
#include "model/edit.h"
#include "model/metrics.h"
#include "model/whatif.h"

struct lc_rule_context {
  const struct lc_advice_input *input;
  const struct lc_cpu *cpu;
  const struct lc_binary_loop *binary_loop;
  const struct lc_instance *instance; // or NULL
  struct lc_build_info build;
  bool is_innermost;
  unsigned factor;      // 1 if it is not known
  unsigned vector_bits; // that it works with; 0 if it is scalar

  const struct lc_loop_cost *loop_cost;
  const struct lc_trace *trace; // the typical path
  const struct lc_timing *timing;
  struct lc_trace body;      // its steps, but for those that only error paths have
  struct lc_metrics metrics; // of those
  bool sets_errno;

  struct lc_entry_plan plan; // with no pieces if it is not known
  struct lc_trips trips;     // with no items for the steady state
  double entry_cycles;       // the mean over those; NaN with none

  struct lc_editor editor;
  struct lc_arena *arena; // lives until the last rule has run
};

struct lc_rule_context lc_rule_context_of(const struct lc_advice_input *input,
                                          struct lc_arena *arena);

// The mean cycles of one entry to an entry plan, over the inquiry's trip counts.
double lc_rule_context_entry_cycles(const struct lc_rule_context *context,
                                    const struct lc_entry_plan *plan);
// How many of the body's steps pass the test.
unsigned lc_rule_context_count(const struct lc_rule_context *context,
                               bool (*test)(const struct lc_trace_insn *));
// Whether some access skips elements from one source iteration to the next, even if others take
// them. Vectors then need shuffles, which a widened loop is modelled without.
bool lc_walks_with_gaps(const struct lc_rule_context *context);
// How many bytes further on, or back, the access starts at the next entry to the loop. 0 with no
// loop around it; NaN if that is no constant.
double lc_shift_per_entry(const struct lc_rule_context *context,
                          const struct lc_trace_insn *traced);
// Then its vectors are the programmer's choice, and no pragma or flag changes them.
bool lc_is_written_with_intrinsics(const struct lc_rule_context *context);
// Whether the loop has a pragma that contains `words`.
bool lc_rule_context_has_pragma(const struct lc_rule_context *context, const char *words);
// The arrays that the source accesses with such a stride: "a and b"; NULL if it names none.
const char *lc_rule_context_arrays(const struct lc_rule_context *context,
                                   bool (*test)(const struct lc_source_access *));
// "1 division", "2 divisions"
const char *lc_rule_context_counted(const struct lc_rule_context *context, double count,
                                    const char *noun);
