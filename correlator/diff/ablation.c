// Taking an instruction out must not make a recurrence, so the model is asked twice: for throughput
// about the instructions that are left, and for recurrences about all of them, with the removed
// ones passing their inputs on in no time.
#include "diff/ablation.h"

#include "cost/classify.h"

#include <math.h>

static const uint32_t operations =
    LC_MARK(SHUFFLES) | LC_MARK(DIVISIONS) | LC_MARK(GATHERS) | LC_RECOMPUTES;

static double throughput_bound(const struct lc_timing *timing) {
  double bound = 0;
  for (enum lc_bottleneck kind = 0; kind < LC_BOTTLENECK_COUNT; kind++)
    if (kind != LC_BOTTLENECK_DEPENDENCY)
      bound = fmax(bound, timing->bounds[kind]);
  return bound;
}

// `kept` gets what is left of the step, if anything is.
static struct lc_trace_insn remove_step(struct lc_trace_insn traced, uint32_t marks,
                                        struct lc_trace *kept, struct lc_arena *arena) {
  if (marks == LC_MARK(BLOCKED_LOADS) || marks == LC_MARK(MISALIGNED_ACCESSES)) {
    traced.address.base = 0; // the access stays, but meets no other
    LC_PUSH(arena, kept, traced);
    return traced;
  }
  struct lc_insn *insn = lc_arena_copy(arena, traced.insn, 1, sizeof *insn);
  bool vanishes = marks & operations || !marks || insn->operation == LC_OP_MOVE;
  insn->access = (struct lc_access){0};
  insn->operation = vanishes ? LC_OP_NOP : insn->operation;
  traced = (struct lc_trace_insn){.insn = insn};
  if (!vanishes)
    LC_PUSH(arena, kept, traced);
  return traced;
}

static double cycles_without(const struct lc_weighted_trace *part, const uint32_t *marks,
                             struct lc_ablation removal, struct lc_model *model) {
  LC_SCRATCH(scratch);
  struct lc_trace kept = {0}, bypassed = {0};
  bool is_changed = false;
  for (size_t at = 0; at < part->trace->count; at++) {
    struct lc_trace_insn traced = part->trace->items[at];
    if (marks[at] & removal.marks || (removal.control && traced.controls_loop)) {
      traced = remove_step(traced, marks[at] & removal.marks, &kept, &scratch);
      is_changed = true;
    } else {
      LC_PUSH(&scratch, &kept, traced);
    }
    LC_PUSH(&scratch, &bypassed, traced);
  }
  struct lc_model_options options = {.skips_simulation = true,
                                     .ignores_placement = true,
                                     .has_free_iterations = !part->binary_loop};
  struct lc_timing flow = *part->timing, chain = *part->timing;
  if (is_changed) {
    flow = lc_model_loop_with(model, &kept, options, &scratch);
    chain = lc_model_loop_with(model, &bypassed, options, &scratch);
  }
  double bound = throughput_bound(&flow);
  if (!(removal.chains >> chain.chain_kind & 1))
    bound = fmax(bound, chain.bounds[LC_BOTTLENECK_DEPENDENCY]);
  // Stalls are taken to shrink with the rest.
  double cycles = part->timing->cycles, old_bound = cycles - part->timing->stall_cycles;
  return fmin(cycles, removal.stalls || old_bound <= 0 ? bound : bound * cycles / old_bound);
}

double lc_ablated_share(const struct lc_side_summary *side, const struct lc_ablation *ablation) {
  double before = 0, after = 0;
  LC_EACH (marked, side->traces) {
    before += lc_weighted_cycles(&marked->weighted);
    after += marked->weighted.runs *
             cycles_without(&marked->weighted, marked->marks, *ablation, side->model);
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
