#include "cost/dump.h"

#include <inttypes.h>

void lc_source_cost_dump(FILE *file, const struct lc_instance *instance,
                         const struct lc_source_cost *cost) {
  fprintf(file, "line %u: %.4f cycles, %.4f in the steady state\n", instance->source->at.line,
          cost->cycles, cost->steady_cycles);
  LC_EACH (weighted, cost->traces)
    fprintf(file, "  %.4f runs of %.4f cycles: %zu instructions from %#" PRIx64 ", %s\n",
            weighted->runs, weighted->timing->cycles, weighted->trace->count,
            weighted->trace->count ? weighted->trace->items[0].insn->address : 0,
            lc_bottleneck_name(weighted->timing->bottleneck));
}
