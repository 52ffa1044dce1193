// Dispatch may stop long before the reorder buffer is full. Nothing retires behind a load that
// misses, so all later instructions keep their registers and their places in the queues. The load
// leaves its scheduler, but whatever needs its result stays there. An operation waits with the
// highest chance among its inputs.
//
// In `if (row[j] & mask)` the test and the branch wait. With 88 entries, the core then sees 44
// iterations of a row that has missed, although its reorder buffer would hold 90.
#include "model/reach.h"

#include "base/integer.h"
#include "model/graph.h"
#include "model/simulation.h"
#include "reuse/nest.h"

#include <math.h>

// A load also waits for its line if an earlier one has asked for it.
static double *chances_to_miss(const struct lc_graph *graph, const double *chances) {
  const struct lc_trace_insn *insns = graph->trace->items;
  double *misses = LC_NEW(graph->arena, double, graph->trace->count);
  for (size_t first = 0; first < graph->trace->count; first++)
    for (size_t at = first; chances[first] > 0 && at < graph->trace->count; at++)
      if (insns[at].address.base == insns[first].address.base &&
          lc_magnitude(insns[at].address.offset - insns[first].address.offset) < LC_LINE_BYTES)
        misses[at] = fmax(misses[at], chances[first]);
  return misses;
}

// The second pass follows the edges from the iteration before.
static double *chances_to_wait(const struct lc_graph *graph, const double *chances) {
  double *waits = LC_NEW(graph->arena, double, graph->ops.count);
  for (int pass = 0; pass < 2; pass++)
    LC_EACH (op, graph->ops)
      LC_EACH (edge, op->edges) {
        const struct lc_graph_op *from = &graph->ops.items[edge->from];
        double misses = from->kind == LC_OP_KIND_LOAD ? chances[from->insn] : 0;
        double *own = &waits[op - graph->ops.items];
        *own = fmax(*own, fmax(waits[edge->from], misses));
      }
  return waits;
}

static double scheduler_load(const struct lc_graph *graph, const double *chances) {
  const struct lc_machine *machine = &graph->cpu->machine;
  const double *waits = chances_to_wait(graph, chances_to_miss(graph, chances));
  double entries[LC_MAX_SCHEDULERS] = {0}, load = 0;
  LC_EACH (op, graph->ops) {
    int at = lc_scheduler_of(machine, op);
    // An update in memory waits as one operation: on Zen 5 as many overlap as of `add (%rdi),
    // %rax`.
    bool ends_update = op->kind == LC_OP_KIND_STORE && graph->bundles[op->insn].load != LC_NO_OP;
    if (at < 0 || ends_update)
      continue;
    entries[at] += waits[op - graph->ops.items];
    load = fmax(load, entries[at] / (machine->schedulers.items[at].size +
                                     machine->schedulers.items[at].queue));
  }
  return load;
}

static double window_load(const struct lc_graph *graph, enum lc_window window) {
  double entries = 0, size = graph->cpu->machine.windows[window];
  for (size_t at = 0; at < graph->trace->count; at++)
    if (graph->bundles[at].windows & 1U << window)
      entries += graph->bundles[at].parts;
  return size > 0 ? entries / size : 0;
}

double lc_model_window_load(struct lc_model *model, const struct lc_trace *trace,
                            const double *chances) {
  LC_SCRATCH(scratch);
  struct lc_graph graph = lc_graph_build(
      model, trace, LC_NEW(&scratch, struct lc_trace_insn_timing, trace->count), &scratch);
  double load = scheduler_load(&graph, chances);
  for (enum lc_window window = 0; window < LC_WINDOW_COUNT; window++)
    load = fmax(load, window_load(&graph, window));
  return load;
}
