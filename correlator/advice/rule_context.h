// What every rule is given: one main loop, with all that is known of it.
#pragma once

#include "advice/baseline.h"
#include "advice/build_info.h"
#include "cost/entry_cost.h"
#include "cost/source_cost.h"
#include "model/edit.h"
#include "model/metrics.h"
#include "model/whatif.h"

struct lc_advice_input {
  struct lc_cost_context *cost;
  // Of the source loop. Its function has the costs of all its binary loops; its instance may be
  // NULL.
  struct lc_cost_query query;
  const struct lc_binary_loop *binary_loop;
  uint64_t trip_count;    // of the source loop; 0 if unknown
  double working_set;     // the user's, or 0
  double fallback_share;  // of the source loop's time in a profile; NaN without one
  double measured_cycles; // per source iteration, less `sharing`; NaN without enough samples
  bool has_huge_pages;    // a profile found most of the program's memory in them
};

struct lc_rule_context {
  const struct lc_advice_input *input;
  const struct lc_cpu *cpu;
  struct lc_model *model;
  struct lc_editor editor;
  struct lc_arena *arena; // lives until the last rule has run

  const struct lc_match *match;
  const struct lc_binary_loop *binary_loop;
  uint32_t loop; // its index in the function
  const struct lc_shape *shape;
  const struct lc_instance *instance;  // or NULL
  const struct lc_source_loop *source; // all zeros without an instance, as are the decisions
  struct lc_decisions decisions;
  struct lc_build_info build;
  bool is_clang, is_innermost;
  bool is_idle;    // a profile shows that other versions of the source loop ran, and not this one
  unsigned factor; // 1 if it is not known
  unsigned vector_bits; // that it works with; 0 if it is scalar

  const struct lc_loop_cost *loop_cost;
  const struct lc_loop_cost *loop_costs; // of all the function's loops
  const struct lc_trace *trace;          // the typical path
  const struct lc_timing *timing;
  struct lc_trace body;      // its instructions, but for those that only error paths have
  struct lc_metrics metrics; // of the body
  bool sets_errno;
  double share_of_source; // of the source loop's cycles: 1 unless that was distributed; may be NaN

  struct lc_entry_plan plan;  // with no loops if it is not known
  struct lc_trips trips;      // with no items for the steady state
  struct lc_mean_entry entry; // over those trip counts; its cycles are NaN with none

  struct lc_baseline *baseline;
  const struct lc_perfect_nest **perfect_nest; // where lc_perfect_nest_of keeps its answer
};

#define LC_SAY(context, ...) lc_arena_printf((context)->arena, __VA_ARGS__)

struct lc_rule_context lc_rule_context_of(const struct lc_advice_input *input,
                                          struct lc_arena *arena);

bool lc_is_limited_by_recurrence(const struct lc_rule_context *context,
                                 enum lc_recurrence_kind kind);
// How many of the body's instructions pass the test.
unsigned lc_count_insns(const struct lc_rule_context *context,
                        bool (*test)(const struct lc_trace_insn *));
// If so, its vectors are the programmer's choice, and no pragma or flag changes them.
bool lc_is_written_with_intrinsics(const struct lc_rule_context *context);
// Whether the loop has a pragma that matches one of the patterns of lc_text_matches.
bool lc_has_pragma(const struct lc_rule_context *context, const char *patterns);
// The arrays of the source accesses that pass the test: "a and b"; NULL if it names none.
const char *lc_array_names(const struct lc_rule_context *context,
                           bool (*test)(const struct lc_source_access *));
// Likewise, but "an array" or "3 arrays" if it names none.
const char *lc_arrays_or_count(const struct lc_rule_context *context,
                               bool (*test)(const struct lc_source_access *), double count);
// "1 division", "2 divisions"
const char *lc_counted(const struct lc_rule_context *context, double count, const char *noun);
