// Each trace of a side is edited and modelled again. An instruction that is taken out is bypassed,
// so that recurrences still run through it. Stalls are taken to shrink with the rest.
//
// If a trace takes 6 cycles, 1 of them a stall, and its largest bound falls from 5 to 3 without its
// stack accesses, then it is left with 6 * 3 / 5 = 3.6 cycles, or 0.6 of them.
#include "diff/ablation.h"

#include "cost/classify.h"
#include "model/edit.h"
#include "model/whatif.h"

#include <math.h>

static const uint32_t operations =
    LC_MARK(SHUFFLES) | LC_MARK(DIVISIONS) | LC_MARK(GATHERS) | LC_RECOMPUTES | LC_FEEDS_SPILL;

// `marks` are those that the instruction is taken out for; there are none for the loop's control.
static void ablate_insn(const struct lc_editor *editor, struct lc_trace_insn *traced,
                        uint32_t marks) {
  if (marks == LC_MARK(BLOCKED_LOADS) || marks == LC_MARK(MISALIGNED_ACCESSES))
    traced->address.base = 0; // the access stays, but meets no other
  else if (marks & operations || !marks || traced->insn->operation == LC_OP_MOVE)
    lc_edit_bypass(editor, traced);
  else
    lc_edit_remove_access(editor, traced);
}

// The part of an ablation that changes the instructions of one trace.
struct removal {
  uint32_t marks, control;
};

static struct removal removal_in(const struct lc_marked_trace *marked,
                                 const struct lc_ablation *ablation) {
  struct removal removal = {0};
  const struct lc_trace *trace = marked->weighted.trace;
  for (size_t at = 0; at < trace->count; at++) {
    removal.marks |= marked->marks[at] & ablation->marks;
    removal.control |= ablation->control && trace->items[at].controls_loop;
  }
  return removal;
}

static struct lc_timing time_without(const struct lc_marked_trace *marked, struct removal removal,
                                     struct lc_model *model) {
  LC_SCRATCH(scratch);
  struct lc_editor editor = {.arena = &scratch};
  struct lc_trace draft = lc_edit_begin(&editor, marked->weighted.trace);
  for (size_t at = 0; at < draft.count; at++)
    if (marked->marks[at] & removal.marks || (removal.control && draft.items[at].controls_loop))
      ablate_insn(&editor, &draft.items[at], marked->marks[at] & removal.marks);
  return lc_edit_bounds(model, &draft, !marked->weighted.loop_cost, &scratch);
}

// Many causes, and each round of the ranking, take the same instructions out of a trace.
static struct lc_timing ablated_timing(struct lc_marked_trace *marked,
                                       const struct lc_ablation *ablation,
                                       struct lc_function_cache *cache) {
  struct removal removal = removal_in(marked, ablation);
  if (!removal.marks && !removal.control)
    return *marked->weighted.timing;
  struct lc_timing *timing = lc_map_find(marked->ablated, &removal, sizeof removal);
  if (!timing) {
    timing = lc_map_get(&cache->arena, &marked->ablated, &removal, sizeof removal, sizeof *timing);
    *timing = time_without(marked, removal, cache->context.model);
  }
  return *timing;
}

static double ablated_cycles(struct lc_marked_trace *marked, const struct lc_ablation *ablation,
                             struct lc_function_cache *cache) {
  const struct lc_weighted_trace *weighted = &marked->weighted;
  struct lc_timing timing = ablated_timing(marked, ablation, cache);
  bool removes_chain = ablation->chains >> timing.chain_kind & 1;
  double bound = lc_largest_bound(&timing, (unsigned)removes_chain << LC_BOTTLENECK_DEPENDENCY);
  double cycles = weighted->timing->cycles, old_bound = cycles - weighted->timing->stall_cycles;
  return fmin(cycles, ablation->stalls || old_bound <= 0 ? bound : bound * cycles / old_bound);
}

double lc_remaining_fraction(const struct lc_side_summary *side,
                             const struct lc_ablation *ablation) {
  double before = 0, after = 0;
  LC_EACH (marked, side->traces) {
    before += lc_weighted_cycles(&marked->weighted);
    after += marked->weighted.runs * ablated_cycles(marked, ablation, side->cache);
  }
  return before > 0 ? after / before : NAN;
}

struct lc_ablation lc_ablation_union(struct lc_ablation a, struct lc_ablation b) {
  return (struct lc_ablation){a.marks | b.marks, a.chains | b.chains, a.control || b.control,
                              a.stalls || b.stalls, a.saved_cycles + b.saved_cycles};
}

bool lc_ablation_edits(const struct lc_ablation *ablation) {
  return ablation->marks || ablation->chains || ablation->control || ablation->stalls;
}
