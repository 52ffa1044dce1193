// Each resource of the core sets a lower bound on the cycles of an iteration. The largest names the
// bottleneck. A simulation then adds the cycles that are lost because the core cannot look far
// enough ahead to keep that resource busy.
#include "model/model.h"

#include "model/front_end.h"
#include "model/ports.h"
#include "model/recurrence.h"
#include "model/simulation.h"

#include <math.h>

// A simulation of finite length is not more exact than this.
static const double MIN_STALL_SHARE = 0.02;

struct lc_model {
  struct lc_insn_costs costs;
  const char *scheduler_names[LC_MAX_SCHEDULERS];
};

struct lc_error *lc_model_create(const struct lc_cpu *cpu, struct lc_model **out) {
  struct lc_model *model = *out = lc_check_allocation(calloc(1, sizeof *model));
  lc_insn_costs_init(&model->costs, cpu);
  for (size_t at = 0; at < cpu->machine.schedulers.count; at++)
    model->scheduler_names[at] = lc_arena_printf(&model->costs.arena, "%s scheduler",
                                                 cpu->machine.schedulers.items[at].name);
  return NULL;
}

void lc_model_destroy(struct lc_model *model) {
  if (model)
    lc_insn_costs_deinit(&model->costs);
  free(model);
}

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

static void describe_steps(const struct lc_graph *graph, struct lc_timing *timing) {
  for (size_t step = 0; step < graph->trace->count; step++) {
    const struct lc_bundle *bundle = &graph->bundles[step];
    timing->steps[step] = (struct lc_trace_insn_timing){.micro_ops = bundle->slots,
                                                        .is_unknown = bundle->is_unknown,
                                                        .is_blocked = bundle->is_blocked,
                                                        .is_misaligned = bundle->is_misaligned};
    timing->micro_ops += bundle->slots;
    timing->has_unknown |= bundle->is_unknown;
  }
  LC_EACH (op, graph->ops)
    if (op->kind != LC_OP_KIND_ADVANCE)
      timing->steps[op->step].latency += op->latency;
}

static const char *stall_resource(const struct lc_model *model,
                                  const struct lc_simulation *simulation) {
  static const char *const window_names[] = {[LC_WINDOW_REORDER_BUFFER] = "reorder buffer",
                                             [LC_WINDOW_GENERAL_REGISTERS] = "general registers",
                                             [LC_WINDOW_VECTOR_REGISTERS] = "vector registers",
                                             [LC_WINDOW_FLAGS] = "flag registers",
                                             [LC_WINDOW_LOADS] = "load queue",
                                             [LC_WINDOW_STORES] = "store queue",
                                             [LC_WINDOW_COUNT] = "pipeline"};
  const struct lc_scheduler *schedulers = model->costs.cpu->machine.schedulers.items;
  return simulation->scheduler ? model->scheduler_names[simulation->scheduler - schedulers]
                               : window_names[simulation->window];
}

static void add_stalls(const struct lc_model *model, const struct lc_graph *graph,
                       struct lc_timing *timing) {
  struct lc_simulation simulation = lc_simulate(graph, timing->cycles);
  if (simulation.cycles <= timing->cycles * (1 + MIN_STALL_SHARE))
    return;
  timing->stall_cycles = simulation.cycles - timing->cycles;
  timing->stall_resource = stall_resource(model, &simulation);
  timing->cycles = simulation.cycles;
}

struct lc_timing lc_model_loop_with(struct lc_model *model, const struct lc_trace *trace,
                                    struct lc_model_options options, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_graph graph = lc_graph_build(&model->costs, trace, &scratch);
  lc_graph_add_memory(&graph);
  if (options.has_free_iterations)
    lc_graph_free_iterations(&graph);

  struct lc_timing timing = {.steps = LC_NEW(arena, struct lc_trace_insn_timing, trace->count)};
  describe_steps(&graph, &timing);
  timing.bounds[LC_BOTTLENECK_FRONT_END] = lc_front_end_bound(&graph, !options.ignores_placement);
  timing.alignment_cycles =
      timing.bounds[LC_BOTTLENECK_FRONT_END] - lc_front_end_bound(&graph, false);
  lc_ports_assign(&graph, &timing, arena);
  lc_recurrence_find(&graph, &timing);
  timing.bottleneck = largest_bound(timing.bounds);
  timing.cycles = timing.bounds[timing.bottleneck];
  // What a callee or an unknown instruction would put in the windows is not known either.
  if (trace->count && !options.skips_simulation && !timing.has_unknown)
    add_stalls(model, &graph, &timing);
  return timing;
}

struct lc_timing lc_model_loop(struct lc_model *model, const struct lc_trace *trace,
                               struct lc_arena *arena) {
  return lc_model_loop_with(model, trace, (struct lc_model_options){0}, arena);
}

struct lc_straight_line_cost lc_model_straight_line(struct lc_model *model,
                                                    const struct lc_trace *trace,
                                                    struct lc_arena *arena) {
  struct lc_graph graph = lc_graph_build(&model->costs, trace, arena);
  lc_graph_add_memory(&graph);
  double bounds[LC_BOTTLENECK_COUNT] = {[LC_BOTTLENECK_FRONT_END] =
                                            lc_front_end_bound(&graph, false)};
  lc_ports_bound(&graph, bounds);
  struct lc_straight_line_cost once = {.cycles = bounds[largest_bound(bounds)]};
  once.latency = fmax(once.cycles, lc_longest_chain(&graph));
  for (size_t step = 0; step < trace->count; step++)
    once.has_unknown |= graph.bundles[step].is_unknown;
  return once;
}

const char *lc_bottleneck_name(enum lc_bottleneck bottleneck) {
  static const char *const names[] = {
      [LC_BOTTLENECK_FRONT_END] = "front-end",   [LC_BOTTLENECK_LOAD] = "load",
      [LC_BOTTLENECK_STORE] = "store",           [LC_BOTTLENECK_DIVIDER] = "divider",
      [LC_BOTTLENECK_DEPENDENCY] = "dependency", [LC_BOTTLENECK_PORTS] = "ports"};
  return names[bottleneck];
}
