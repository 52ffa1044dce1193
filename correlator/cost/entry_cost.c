// One entry is laid out as one long trace: each loop that gets any iterations is repeated so often,
// and the loops are joined by the guard code between them. The model then times that
// trace as a loop whose iterations do not wait for each other.
//
// For 27 iterations, a main loop of factor 16 and a scalar tail, the trace is the guards, the main
// loop's body once, its final reduction, the tail's body 11 times, and the exit.
#include "cost/entry_cost.h"

#include "cost/entry_guards.h"

#include <math.h>

// Once a loop has filled any core's window, further iterations just add their steady-state cycles.
enum { MAX_STEPS_PER_ENTRY_LOOP = 768 };
// Guard code with less of an entry's cycles explains nothing.
static const double min_guard_share = 0.05;

struct builder {
  const struct lc_entry_plan *plan;
  struct lc_trace trace;
  uint32_t bases; // used so far: each stretch of code numbers its own from 1
  // In the steady state: of all iterations over all paths, of the traced ones over all paths, and
  // of the traced ones on the one path that the trace takes.
  double all_cycles, traced_cycles, typical_cycles;
  struct lc_arena *arena;
};

// An address that moves in a known way keeps its base from one repetition to the next.
static void append(struct builder *builder, const struct lc_trace *trace, uint64_t repetitions) {
  uint32_t first_base = builder->bases;
  LC_EACH (traced, *trace)
    builder->bases = LC_MAX(builder->bases, first_base + traced->address.base);
  uint32_t base_count = builder->bases - first_base;
  for (uint64_t repetition = 0; repetition < repetitions; repetition++) {
    LC_EACH (traced, *trace) {
      struct lc_trace_insn copy = *traced;
      if (copy.address.base) {
        bool keeps_base = copy.address.evolution == LC_EVOLUTION_CONSTANT || copy.address.on_stack;
        copy.address.base += keeps_base || !repetition ? first_base : builder->bases;
        copy.address.stream = copy.address.base;
        copy.address.offset += (int64_t)((uint64_t)copy.address.advance * repetition);
        if (copy.address.evolution == LC_EVOLUTION_CONSTANT)
          copy.address.evolution = LC_EVOLUTION_UNKNOWN;
        copy.address.advance = 0;
      }
      copy.controls_loop = false;
      LC_PUSH(builder->arena, &builder->trace, copy);
    }
    builder->bases += repetition ? base_count : 0;
  }
}

static void append_insns(struct builder *builder, struct lc_indices insns) {
  const struct lc_match *match = builder->plan->match;
  struct lc_trace trace = lc_trace_of(match->code, match->flow, insns, builder->arena);
  append(builder, &trace, 1);
}

static double iterations_of(const struct lc_entry_plan *plan, const struct lc_trip_split *split,
                            size_t loop) {
  return (double)split->runs[loop] - (plan->entry_loops.items[loop].is_main ? split->skipped : 0);
}

static void append_entry_loop(struct builder *builder, const struct lc_entry_loop *entry_loop,
                              double iterations) {
  size_t most = MAX_STEPS_PER_ENTRY_LOOP / (entry_loop->body->count + 1) + 1;
  double traced = fmin(iterations, (double)most);
  struct lc_trace part = *entry_loop->body;
  part.count = (size_t)ceil((traced - floor(traced)) * (double)part.count);
  append(builder, entry_loop->body, (uint64_t)traced);
  append(builder, &part, 1);
  builder->all_cycles += iterations * entry_loop->cycles;
  builder->traced_cycles += traced * entry_loop->cycles;
  builder->typical_cycles += traced * entry_loop->body_cycles;
}

// Adds the iterations and paths that the trace lacks. Where entries overlap, the trace takes less
// than its steady state, and cheaper paths can only save their share of that: if the traced path
// has 20 cycles, the mean 15, and overlap leaves 4, they save 1 and not 5.
static double complete_cycles(const struct builder *builder, double modelled) {
  double other_paths = builder->traced_cycles - builder->typical_cycles;
  if (other_paths < 0)
    other_paths *= fmin(1, modelled / builder->typical_cycles);
  return modelled + other_paths + builder->all_cycles - builder->traced_cycles;
}

// Straight-line code leaves when it runs out of iterations; masked code runs whole.
static void append_remainders(struct builder *builder, const struct lc_trip_split *split) {
  LC_EACH (listed, builder->plan->remainders) {
    const struct lc_remainder *remainder = *listed;
    uint64_t taken = split->taken[listed - builder->plan->remainders.items];
    struct lc_indices insns = remainder->insns;
    if (!taken || !remainder->is_masked)
      insns.count = insns.count * taken / LC_MAX(remainder->max_iterations, 1);
    append_insns(builder, insns);
  }
}

struct lc_entry_cost lc_entry_cost(struct lc_model *model, const struct lc_entry_plan *plan,
                                   uint64_t trip_count) {
  struct lc_entry_cost run = {.trip_count = trip_count, .cycles = NAN};
  LC_SCRATCH(scratch);
  struct lc_trip_split split = lc_entry_plan_split(plan, trip_count, &scratch);
  if (!plan->entry_loops.count || (split.left == trip_count && !plan->remainders.count))
    return run;

  struct builder builder = {.plan = plan, .arena = &scratch};
  double carried = 0;
  const struct lc_indices *guards = lc_entry_guards(plan, &split, &scratch);
  for (size_t at = 0; at < plan->entry_loops.count; at++) {
    const struct lc_entry_loop *entry_loop = &plan->entry_loops.items[at];
    double iterations = iterations_of(plan, &split, at);
    append_insns(&builder, guards[at]);
    append_entry_loop(&builder, entry_loop, iterations);
    carried += iterations * entry_loop->carried_cycles;
    if (entry_loop->is_main)
      run.main_trips += LC_MIN(split.runs[at] * entry_loop->factor, trip_count);
  }
  append_insns(&builder, guards[plan->entry_loops.count]);
  append_remainders(&builder, &split);
  struct lc_model_options independent = {.ignores_carried_dependencies = true,
                                         .ignores_placement = plan->ignores_placement};
  if (!builder.trace.count)
    return run;
  double modelled = lc_model_loop_with(model, &builder.trace, independent, &scratch).cycles;
  run.cycles = fmax(carried, complete_cycles(&builder, modelled));
  return run;
}

static struct lc_indices all_guards(const struct lc_entry_plan *plan, uint64_t trip_count,
                                    struct lc_arena *arena) {
  struct lc_trip_split split = lc_entry_plan_split(plan, trip_count, arena);
  const struct lc_indices *guards = lc_entry_guards(plan, &split, arena);
  struct lc_indices all = {0};
  for (size_t at = 0; at <= plan->entry_loops.count; at++)
    LC_EACH (insn, guards[at])
      LC_PUSH(arena, &all, *insn);
  return all;
}

struct lc_mean_entry lc_entry_plan_mean(struct lc_model *model, const struct lc_entry_plan *plan,
                                        const struct lc_trips *trips, struct lc_arena *arena) {
  struct lc_mean_entry mean = {.runs = LC_NEW(arena, double, plan->entry_loops.count),
                               .taken = LC_NEW(arena, double, plan->remainders.count)};
  struct lc_trip_share commonest = {0};
  LC_EACH (trip, *trips) {
    double cycles = lc_entry_cost(model, plan, trip->trip_count).cycles;
    if (!trip->trip_count || !(cycles > 0))
      continue;
    struct lc_trip_split split = lc_entry_plan_split(plan, trip->trip_count, arena);
    for (size_t at = 0; at < plan->entry_loops.count; at++)
      mean.runs[at] += trip->share * iterations_of(plan, &split, at);
    for (size_t at = 0; at < plan->remainders.count; at++)
      mean.taken[at] += trip->share * (double)split.taken[at];
    if (trip->share > commonest.share)
      commonest = *trip;
    mean.scalar += trip->share * (double)split.scalar;
    mean.cycles += trip->share * cycles;
    mean.iterations += trip->share * (double)trip->trip_count;
  }
  if (!(mean.iterations > trips->mean / 2))
    mean.cycles = NAN;
  double in_loops = 0;
  for (size_t at = 0; at < plan->entry_loops.count; at++)
    in_loops += mean.runs[at] * plan->entry_loops.items[at].cycles;
  if (in_loops < (1 - min_guard_share) * mean.cycles)
    mean.guards = all_guards(plan, commonest.trip_count, arena);
  return mean;
}
