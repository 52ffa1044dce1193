// While a core's other hardware thread is awake, each has half of the reorder buffer and of the
// queues for loads and stores, and their data compete for L1 and L2. The account is worked out
// again for such a core. The threads also take turns at dispatch and at the ports. That stretches a
// loop's throughput bounds as it did the recorder's probe, but not its recurrences, nor the
// divider, which the other thread is unlikely to use.
//
// Say the probe took 1.5 times as long. A loop that needs the ports for 2 cycles and has a
// recurrence of 1 then takes hypot(3, 1) = 3.2 cycles, and one with a recurrence of 8 takes 8.5.
// The two times add as stalls and work do in transfers.c, since a late operation may be on the
// recurrence.
#include "cost/shared_core.h"

#include <math.h>

struct lc_cpu lc_half_core_of(const struct lc_cpu *cpu) {
  struct lc_cpu half = *cpu;
  half.machine.windows[LC_WINDOW_REORDER_BUFFER] /= 2;
  half.machine.windows[LC_WINDOW_LOADS] /= 2;
  half.machine.windows[LC_WINDOW_STORES] /= 2;
  half.l1.bytes /= 2;
  half.hierarchy.levels[LC_LEVEL_L2].bytes /= 2;
  half.hierarchy.levels[LC_LEVEL_L2].shared_by = 1;
  return half;
}

struct lc_cpu lc_with_busy_memory(const struct lc_cpu *cpu, double stretch) {
  struct lc_cpu busy = *cpu;
  struct lc_level_figures *memory = &busy.hierarchy.levels[LC_LEVEL_MEMORY];
  double *const times[] = {
      &memory->latency,          &memory->line_cycles,          &memory->write_back_cycles,
      &memory->strided_cycles,   &memory->random_update_cycles, &memory->one_stream.load,
      &memory->one_stream.store, &memory->one_stream.update};
  for (size_t at = 0; at < LC_COUNT_OF(times); at++)
    *times[at] *= stretch;
  return busy;
}

static double throughput_bound(const struct lc_timing *timing) {
  const double *bounds = timing->bounds;
  return fmax(fmax(bounds[LC_BOTTLENECK_FRONT_END], bounds[LC_BOTTLENECK_PORTS]),
              fmax(bounds[LC_BOTTLENECK_LOAD], bounds[LC_BOTTLENECK_STORE]));
}

// The cycles that latencies alone would take, with the windows of `half`.
static double latency_bound(struct lc_model *model, const struct lc_cpu *half,
                            const struct lc_weighted_trace *weighted) {
  LC_SCRATCH(scratch);
  struct lc_model_options options = {.ignores_carried_dependencies = !weighted->binary_loop,
                                     .skips_insn_ports = true,
                                     .windows_of = half};
  struct lc_timing timing = lc_model_loop_with(model, weighted->trace, options, &scratch);
  if (timing.stall_cycles > 0)
    return timing.cycles;
  return fmax(timing.bounds[LC_BOTTLENECK_DEPENDENCY], timing.bounds[LC_BOTTLENECK_DIVIDER]);
}

// Short entries overlap, so their cost is less than that of their traces, and so is each bound.
static double core_cycles_on(struct lc_model *model, const struct lc_cpu *half,
                             const struct lc_source_cost *cost, double stretch) {
  double in_traces = 0, throughput = 0, latency = 0;
  LC_EACH (weighted, cost->traces) {
    in_traces += lc_weighted_cycles(weighted);
    throughput += weighted->runs * throughput_bound(weighted->timing);
    latency += weighted->runs * latency_bound(model, half, weighted);
  }
  return fmax(cost->cycles,
              hypot(stretch * fmin(throughput, cost->cycles), latency * cost->cycles / in_traces));
}

struct lc_demands lc_demands_on_half_core(struct lc_model *model, const struct lc_cpu *half,
                                          const struct lc_source_cost *cost,
                                          const struct lc_demands *demands, double stretch,
                                          struct lc_arena *arena) {
  struct lc_demands shared = *demands;
  shared.core_cycles = core_cycles_on(model, half, cost, stretch);
  shared.nests.items = lc_arena_copy(arena, demands->nests.items, demands->nests.count,
                                     sizeof *demands->nests.items);
  LC_EACH (nest, shared.nests) {
    nest->memory.core_cycles = shared.core_cycles;
    nest->memory.access_cycles *= stretch;
  }
  return shared;
}
