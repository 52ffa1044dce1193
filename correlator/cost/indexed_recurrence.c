// Each load that mostly met a store of the loop gets that store's address, and the model finds the
// longest recurrence. Each time that a load on it meets no store, a new chain starts, and the core
// runs that beside the old one as far as it looks ahead.
//
// Say the recurrence takes 12 cycles, a row has 32 elements, and the reorder buffer holds 64
// iterations. A row and the 64 iterations after it are then done in the time of one chain, so an
// iteration takes 12 * 32 / (32 + 64) = 4 cycles.
#include "cost/indexed_recurrence.h"

#include "profile/nests.h"

#include <math.h>

static const double min_share = 0.5;

static struct lc_trace_insn *find(const struct lc_trace *trace, uint64_t insn) {
  LC_EACH (traced, *trace)
    if (traced->insn->address == insn)
      return traced;
  return NULL;
}

// Returns for each instruction the share of its runs that meet no store; NULL if none is linked.
static double *link_loads(struct lc_trace *trace, const struct lc_nest *nest,
                          struct lc_arena *arena) {
  double *breaks = NULL;
  uint32_t first_new = 1;
  LC_EACH (traced, *trace)
    first_new = LC_MAX(first_new, traced->address.base + 1);
  uint32_t next = first_new;
  LC_EACH (access, nest->accesses) {
    if (access->dependence.share < min_share)
      continue;
    struct lc_trace_insn *load = find(trace, access->insn);
    struct lc_trace_insn *store = find(trace, access->dependence.store);
    if (!load || !store ||
        (load->address.base == store->address.base && load->address.base < first_new &&
         load->address.evolution == LC_EVOLUTION_CONSTANT))
      continue;
    if (store->address.base < first_new)
      store->address = (struct lc_address){next++, .evolution = LC_EVOLUTION_CONSTANT};
    load->address = store->address;
    breaks = breaks ? breaks : LC_NEW(arena, double, trace->count);
    breaks[load - trace->items] = 1 - access->dependence.share;
  }
  return breaks;
}

double lc_indexed_recurrence_cycles(struct lc_cost_context *context,
                                    const struct lc_binary_loop *loop,
                                    const struct lc_loop_cost *loop_cost) {
  if (!context->profile)
    return 0;
  LC_SCRATCH(scratch);
  struct lc_nests nests = lc_observed_nests_of(context->profile, loop->cfg_loop->address, &scratch);
  if (!nests.count)
    return 0;
  const struct lc_timing *plain = &loop_cost->timings[loop_cost->typical];
  struct lc_trace trace = loop_cost->paths.items[loop_cost->typical].trace;
  trace.items = lc_arena_copy(&scratch, trace.items, trace.count, sizeof *trace.items);
  const double *breaks = link_loads(&trace, nests.items, &scratch);
  if (!breaks)
    return 0;
  struct lc_timing linked = lc_model_delayed_loads(context->model, &trace,
                                                   LC_NEW(&scratch, double, trace.count), &scratch);
  double chain = linked.bounds[LC_BOTTLENECK_DEPENDENCY];
  if (chain <= plain->bounds[LC_BOTTLENECK_DEPENDENCY])
    return 0;
  double trips = loop_cost->activity.trip_count;
  double starts = trips > 0 ? 1 / trips : 0; // of a chain, per iteration
  for (size_t at = 0; at < trace.count; at++)
    starts += linked.insns[at].on_critical_chain ? breaks[at] : 0;
  double ahead = context->cpu->machine.windows[LC_WINDOW_REORDER_BUFFER] / plain->micro_ops;
  return loop_cost->weights[loop_cost->typical] * chain / (1 + starts * ahead);
}
