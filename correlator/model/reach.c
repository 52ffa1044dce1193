// A load that misses leaves its scheduler, but whatever needs its result stays there. So dispatch
// may stop long before the reorder buffer is full. An operation waits with the highest chance among
// its inputs.
//
// In `if (row[j] & mask)` the test and the branch wait. With 88 entries, the core then sees 44
// iterations of a row that has missed, although its reorder buffer would hold 90.
#include "model/reach.h"

#include "model/graph.h"
#include "model/simulation.h"

#include <math.h>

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

double lc_model_scheduler_load(struct lc_model *model, const struct lc_trace *trace,
                               const double *chances) {
  LC_SCRATCH(scratch);
  struct lc_graph graph = lc_graph_build(
      model, trace, LC_NEW(&scratch, struct lc_trace_insn_timing, trace->count), &scratch);
  const struct lc_machine *machine = &graph.cpu->machine;
  const double *waits = chances_to_wait(&graph, chances);
  double entries[LC_MAX_SCHEDULERS] = {0}, load = 0;
  LC_EACH (op, graph.ops) {
    int at = lc_scheduler_of(machine, op);
    if (at < 0)
      continue;
    entries[at] += waits[op - graph.ops.items];
    load = fmax(load, entries[at] / (machine->schedulers.items[at].size +
                                     machine->schedulers.items[at].queue));
  }
  return load;
}
