// The cycles of one iteration of a trace are computed here, in lc_model_loop_with.
//
// Each resource of the core sets a lower bound, and the largest names the bottleneck. A simulation
// then adds the cycles that are lost because the core cannot look far enough ahead to keep that
// resource busy. Take `sum += a[i]` on a Zen 3, as an addsd from memory, an add, a cmp and a jne:
//
//   front_end.c    one taken branch                    1 cycle
//   ports.c        one load for two ports              0.5
//   recurrence.c   each addsd waits for the last one   3
//   simulation.c   keeps up with that                  no stalls, so 3 cycles in all
#include "model/model.h"

#include "model/contention.h"
#include "model/front_end.h"
#include "model/memory.h"
#include "model/ports.h"
#include "model/recurrence.h"
#include "model/simulation.h"

// Of equal bounds, the one that says the most about the loop.
static enum lc_bottleneck largest_bound(const double bounds[LC_BOTTLENECK_COUNT]) {
  static const enum lc_bottleneck order[] = {LC_BOTTLENECK_DIVIDER, LC_BOTTLENECK_STORE,
                                             LC_BOTTLENECK_LOAD,    LC_BOTTLENECK_DEPENDENCY,
                                             LC_BOTTLENECK_PORTS,   LC_BOTTLENECK_FRONT_END};
  enum lc_bottleneck largest = order[0];
  for (size_t at = 1; at < LC_COUNT_OF(order); at++)
    if (bounds[order[at]] > bounds[largest] + 1e-4)
      largest = order[at];
  return bounds[largest] > 0 ? largest : LC_BOTTLENECK_FRONT_END;
}

static void describe_insns(const struct lc_graph *graph, struct lc_timing *timing) {
  for (size_t at = 0; at < graph->trace->count; at++) {
    timing->insns[at].micro_ops = graph->bundles[at].slots;
    timing->micro_ops += graph->bundles[at].slots;
    timing->has_unknown |= timing->insns[at].is_unknown;
  }
  LC_EACH (op, graph->ops)
    if (op->kind != LC_OP_KIND_ADVANCE)
      timing->insns[op->insn].latency += op->latency;
}

// What a callee or a string instruction would put in the windows is not known. An instruction whose
// figures are a guess takes at least the entries of a plain one.
static bool has_unknown_code(const struct lc_trace *trace, const struct lc_timing *timing) {
  LC_EACH (traced, *trace)
    if (timing->insns[traced - trace->items].is_unknown &&
        (lc_insn_is_call(traced->insn) || traced->insn->repeat_count))
      return true;
  return false;
}

struct lc_timing lc_model_loop_with(struct lc_model *model, const struct lc_trace *trace,
                                    struct lc_model_options options, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_timing timing = {.insns = LC_NEW(arena, struct lc_trace_insn_timing, trace->count)};
  struct lc_graph graph = lc_graph_build(model, trace, timing.insns, &scratch);
  if (options.windows_of)
    graph.cpu = options.windows_of;
  lc_graph_add_memory(&graph);
  lc_graph_add_divider_switches(&graph);
  if (options.ignores_carried_dependencies)
    lc_graph_free_iterations(&graph);

  describe_insns(&graph, &timing);
  timing.bounds[LC_BOTTLENECK_FRONT_END] = lc_front_end_bound(&graph, !options.ignores_placement);
  if (!options.ignores_placement)
    timing.alignment_cycles =
        timing.bounds[LC_BOTTLENECK_FRONT_END] - lc_front_end_bound(&graph, false);
  lc_ports_assign(&graph, &timing, !options.skips_insn_ports, arena);
  lc_recurrence_find(&graph, &timing);
  timing.bottleneck = largest_bound(timing.bounds);
  timing.cycles = timing.bounds[timing.bottleneck];
  if (trace->count && !options.skips_simulation && !has_unknown_code(trace, &timing)) {
    lc_simulate(&graph, &timing, arena);
    lc_add_result_conflicts(&graph, &timing);
  }
  return timing;
}

struct lc_timing lc_model_loop(struct lc_model *model, const struct lc_trace *trace,
                               struct lc_arena *arena) {
  return lc_model_loop_with(model, trace, (struct lc_model_options){0}, arena);
}

struct lc_timing lc_model_delayed_loads(struct lc_model *model, const struct lc_trace *trace,
                                        const double *delays, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_timing timing = {.insns = LC_NEW(arena, struct lc_trace_insn_timing, trace->count)};
  struct lc_graph graph = lc_graph_build(model, trace, timing.insns, &scratch);
  lc_graph_add_memory(&graph);
  LC_EACH (op, graph.ops)
    LC_EACH (edge, op->edges)
      if (graph.ops.items[edge->from].kind == LC_OP_KIND_LOAD)
        edge->latency += delays[graph.ops.items[edge->from].insn];
  lc_recurrence_find(&graph, &timing);
  return timing;
}

double lc_model_straight_line(struct lc_model *model, const struct lc_trace *trace) {
  LC_SCRATCH(scratch);
  struct lc_model_options options = {
      .skips_simulation = true, .ignores_placement = true, .skips_insn_ports = true};
  struct lc_timing timing = lc_model_loop_with(model, trace, options, &scratch);
  timing.bounds[LC_BOTTLENECK_DEPENDENCY] = 0;
  return timing.bounds[largest_bound(timing.bounds)];
}

const char *lc_bottleneck_name(enum lc_bottleneck bottleneck) {
  static const char *const names[] = {"front-end", "load",       "store",
                                      "divider",   "dependency", "ports"};
  return names[bottleneck];
}
