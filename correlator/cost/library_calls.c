#include "cost/library_calls.h"

#include "base/libfunc.h"
#include "base/text.h"

#include <limits.h>
#include <math.h>

// A library's rare paths may call what is not seen, such as the reduction of a huge angle.
static const double max_unseen_share = 0.1;

static bool went_to_library(const struct lc_profile_module *profile, const struct lc_insn *call) {
  uint64_t end = call->address + call->brief.length;
  return lc_samples_within(&profile->calls, end, end + 1).seconds > 0;
}

// Of the calls that are made at most so deep in callees.
static bool sees_all(struct lc_cost_context *context, const struct lc_trace *trace,
                     unsigned depth) {
  for (size_t at = 0; at < trace->count; at++) {
    const struct lc_trace_insn *traced = &trace->items[at];
    if (!lc_trace_insn_calls(traced) || traced->depth > depth ||
        (!traced->depth && !went_to_library(context->profile, traced->insn)))
      continue;
    if (lc_callee_kind_at(&context->library_callees, trace, at) < LC_CALLEE_BRANCHES)
      return false;
  }
  return true;
}

static double count_calls(const struct lc_trace *trace, const char *symbol) {
  double count = 0;
  LC_EACH (traced, *trace)
    count += !traced->depth && lc_text_equal(traced->callee, symbol);
  return count;
}

// A profile mixes the outcomes of a function's branches over all its calls. Where an iteration
// makes several, that mix looks random even if each call always goes its own way, as a core would
// learn.
static void forget_mixed_misses(const struct lc_weighted_trace *weighted) {
  bool is_mixed = false;
  LC_EACH (traced, *weighted->trace)
    if (!traced->depth)
      is_mixed = traced->callee && count_calls(weighted->trace, traced->callee) > weighted->factor;
    else if (is_mixed)
      traced->miss_rate = 0;
}

// Spares most loops a second costing.
static bool calls_math_library(const struct lc_cost_query *query) {
  LC_EACH (loop, query->instance->loops)
    LC_EACH (traced, query->function->match.binary_loops[*loop].body.trace)
      if (lc_libfunc_of(traced->callee).element_bits)
        return true;
  return false;
}

struct lc_source_cost lc_cost_with_library_calls(struct lc_cost_context *context,
                                                 struct lc_cost_query query,
                                                 struct lc_arena *arena) {
  static const struct lc_source_cost unknown = {.cycles = NAN};
  if (!calls_math_library(&query))
    return unknown;
  query.options = (struct lc_cost_options){.includes_callees = true, .callees_are_libraries = true};
  struct lc_source_cost cost = lc_cost_source_loop(context, &query, arena);
  double calling = 0, unseen = 0;
  LC_EACH (weighted, cost.traces) {
    // The time of the loop's callees is measured as one, however rarely each runs.
    if (weighted->runs > 0 && !sees_all(context, weighted->trace, 0))
      return unknown;
    forget_mixed_misses(weighted);
    bool has_call = false;
    LC_EACH (traced, *weighted->trace)
      has_call |= lc_trace_insn_calls(traced);
    calling += has_call ? weighted->runs : 0;
    unseen += sees_all(context, weighted->trace, UINT_MAX) ? 0 : weighted->runs;
  }
  return unseen < max_unseen_share * calling ? cost : unknown;
}
