// One entry is laid out as one long trace: each loop that gets any iterations is repeated so often,
// and the loops are joined by the shortest paths through the guard code. The model then times that
// trace as a loop whose iterations do not wait for each other.
//
// For 27 iterations, a main loop of factor 16 and a scalar tail, the trace is the guards, the main
// loop's body once, its final reduction, the tail's body 11 times, and the exit.
#include "cost/entry_cost.h"

#include "cost/trip_split.h"

#include <math.h>

// Once a loop has filled any core's window, further iterations just add their steady-state cycles.
enum { MAX_STEPS_PER_ENTRY_LOOP = 768 };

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
        if (copy.address.evolution != LC_EVOLUTION_INDIRECT)
          copy.address.evolution = LC_EVOLUTION_UNKNOWN;
        copy.address.advance = 0;
      }
      copy.controls_loop = false;
      LC_PUSH(builder->arena, &builder->trace, copy);
    }
    builder->bases += repetition ? base_count : 0;
  }
}

// The shortest path to a block, by dynamic programming over the blocks in their order.
struct way {
  uint32_t cost, previous; // a cost of 0 is no way; all others are 1 too high
};

static void relax(struct way *way, uint32_t cost, uint32_t previous) {
  if (!way->cost || cost < way->cost)
    *way = (struct way){cost, previous};
}

// The blocks after `from` on the way with the least guard code to `goal`, last first. With no goal,
// the way ends with the first block past the entry plan, which has the final reduction if no other
// does.
static struct lc_indices shortest_way(const struct lc_entry_plan *plan, struct lc_indices from,
                                      uint32_t goal, struct lc_arena *arena) {
  const struct lc_cfg *cfg = plan->match->code->cfg;
  uint32_t first = from.items[0], last = goal == LC_NO_INDEX ? plan->last_block : goal;
  struct lc_indices blocks = {0};
  if (last < first)
    return blocks;
  struct way *ways = LC_NEW(arena, struct way, last - first + 1), out = {0};
  uint32_t beyond = LC_NO_INDEX;
  LC_EACH (start, from)
    ways[LC_MIN(*start, last) - first] = (struct way){1, LC_NO_INDEX};
  for (uint32_t block = first; block <= last; block++) {
    const struct way *way = &ways[block - first];
    bool is_start = way->previous == LC_NO_INDEX;
    if (!way->cost || (!is_start && cfg->blocks.items[block].loop != plan->around))
      continue;
    uint32_t cost = way->cost + (is_start ? 0 : lc_entry_plan_guard_count(plan, block));
    LC_EACH (to, cfg->blocks.items[block].successors)
      if (*to > block && *to <= last) {
        relax(&ways[*to - first], cost, block);
      } else if (*to > last && (!out.cost || cost < out.cost)) {
        out = (struct way){cost, block};
        beyond = *to;
      }
  }
  if (goal == LC_NO_INDEX && out.cost && cfg->blocks.items[beyond].loop == plan->around)
    LC_PUSH(arena, &blocks, beyond);
  struct way way = goal == LC_NO_INDEX ? out : ways[goal - first];
  for (; way.cost && way.previous != LC_NO_INDEX &&
         ways[way.previous - first].previous != LC_NO_INDEX;
       way = ways[way.previous - first])
    LC_PUSH(arena, &blocks, way.previous);
  return blocks;
}

static void append_blocks(struct builder *builder, struct lc_indices last_first) {
  const struct lc_match *match = builder->plan->match;
  struct lc_indices insns = {0};
  for (size_t at = last_first.count; at-- > 0;)
    LC_EACH_INSN (insn, match->code, last_first.items[at])
      if (lc_entry_plan_has_guard(builder->plan, insn))
        LC_PUSH(builder->arena, &insns, insn);
  struct lc_trace guard = lc_trace_of(match->code, match->flow, insns, builder->arena);
  append(builder, &guard, 1);
}

static void append_entry_loop(struct builder *builder, const struct lc_entry_loop *entry_loop,
                              uint64_t iterations) {
  uint64_t traced =
      LC_MIN(iterations, MAX_STEPS_PER_ENTRY_LOOP / (entry_loop->body->count + 1) + 1);
  append(builder, entry_loop->body, traced);
  builder->all_cycles += (double)iterations * entry_loop->cycles;
  builder->traced_cycles += (double)traced * entry_loop->cycles;
  builder->typical_cycles += (double)traced * entry_loop->body_cycles;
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
  const struct lc_match *match = builder->plan->match;
  LC_EACH (listed, builder->plan->remainders) {
    const struct lc_remainder *remainder = *listed;
    uint64_t taken = split->taken[listed - builder->plan->remainders.items];
    struct lc_indices insns = remainder->insns;
    if (!taken || !remainder->is_masked)
      insns.count = insns.count * taken / LC_MAX(remainder->max_iterations, 1);
    struct lc_trace trace = lc_trace_of(match->code, match->flow, insns, builder->arena);
    append(builder, &trace, 1);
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
  uint32_t first = plan->first_block;
  struct lc_indices from = {&first, 1, 1};
  if (plan->match->code->cfg->blocks.items[first].loop == plan->around)
    append_blocks(&builder, from);
  LC_EACH (entry_loop, plan->entry_loops) {
    uint64_t count = split.runs[entry_loop - plan->entry_loops.items];
    if (!count)
      continue;
    const struct lc_loop *loop = &plan->match->code->cfg->loops.items[entry_loop->loop];
    append_blocks(&builder, shortest_way(plan, from, loop->header, &scratch));
    append_entry_loop(&builder, entry_loop, count);
    carried += (double)count * entry_loop->carried_cycles;
    from = loop->blocks;
    run.main_trips += entry_loop->is_main ? LC_MIN(count * entry_loop->factor, trip_count) : 0;
  }
  append_blocks(&builder, shortest_way(plan, from, LC_NO_INDEX, &scratch));
  append_remainders(&builder, &split);
  struct lc_model_options independent = {.ignores_carried_dependencies = true,
                                         .ignores_placement = plan->ignores_placement};
  if (!builder.trace.count)
    return run;
  double modelled = lc_model_loop_with(model, &builder.trace, independent, &scratch).cycles;
  run.cycles = fmax(carried, complete_cycles(&builder, modelled));
  return run;
}

struct lc_mean_entry lc_entry_plan_mean(struct lc_model *model, const struct lc_entry_plan *plan,
                                        const struct lc_trips *trips, struct lc_arena *arena) {
  struct lc_mean_entry mean = {.runs = LC_NEW(arena, double, plan->entry_loops.count),
                               .taken = LC_NEW(arena, double, plan->remainders.count)};
  LC_EACH (trip, *trips) {
    double cycles = lc_entry_cost(model, plan, trip->trip_count).cycles;
    if (!trip->trip_count || !(cycles > 0))
      continue;
    struct lc_trip_split split = lc_entry_plan_split(plan, trip->trip_count, arena);
    for (size_t at = 0; at < plan->entry_loops.count; at++)
      mean.runs[at] += trip->share * (double)split.runs[at];
    for (size_t at = 0; at < plan->remainders.count; at++)
      mean.taken[at] += trip->share * (double)split.taken[at];
    mean.scalar += trip->share * (double)split.scalar;
    mean.cycles += trip->share * cycles;
    mean.iterations += trip->share * (double)trip->trip_count;
  }
  if (!(mean.iterations > trips->mean / 2))
    mean.cycles = NAN;
  return mean;
}
