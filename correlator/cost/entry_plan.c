// Iterations are dealt to the pieces from the largest factor down. The pieces that got any are
// joined by the shortest ways between them, and the whole is modelled as one long trace.
#include "cost/entry_plan.h"

#include "cost/carried.h"

#include <math.h>

// Once a piece has filled any core's window, further iterations just add their steady-state cycles.
enum { MAX_STEPS_PER_ENTRY_LOOP = 768, MAX_GUARD_BLOCKS = 4 };

static const struct lc_loop *loop_of(const struct lc_entry_plan *plan, uint32_t loop) {
  return &plan->match->code->cfg->loops.items[loop];
}

static bool is_in_remainder(const struct lc_entry_plan *plan, uint32_t insn) {
  LC_EACH (remainder, plan->remainders)
    LC_EACH (at, (*remainder)->insns)
      if (*at == insn)
        return true;
  return false;
}

// Whether an instruction between the loops is the instance's own.
static bool is_guard(const struct lc_entry_plan *plan, uint32_t insn) {
  const struct lc_match *match = plan->match;
  struct lc_location location = match->code->locations[insn];
  bool is_own =
      plan->instance->is_from_lines
          ? lc_instance_position(plan->instance, location).line >= plan->instance->source->at.line
          : match->instance_of[insn] == plan->instance;
  const struct lc_insn *decoded = &match->code->insns.items[insn];
  return (is_own || !location.at.line) && decoded->brief.control != LC_CONTROL_RETURN &&
         !lc_insn_is_call(decoded) && !is_in_remainder(plan, insn);
}

static uint32_t guard_count(const struct lc_entry_plan *plan, uint32_t block) {
  uint32_t count = 0;
  LC_EACH_INSN (at, plan->match->code, block)
    count += is_guard(plan, at);
  return count;
}

static void add_entry_loop(struct lc_entry_plan *plan, uint32_t loop,
                           const struct lc_loop_cost *loop_cost, bool is_main,
                           struct lc_arena *arena) {
  LC_PUSH(arena, &plan->entry_loops,
          {loop, plan->match->binary_loops[loop].shape.factor, is_main,
           &loop_cost[loop].paths.items[loop_cost[loop].typical].trace,
           loop_cost[loop].timings[loop_cost[loop].typical].cycles, loop_cost[loop].cycles,
           lc_carried_cycles(plan->match->code, loop, &loop_cost[loop])});
}

static void find_extent(struct lc_entry_plan *plan) {
  const struct lc_code *code = plan->match->code;
  const struct lc_cfg *cfg = code->cfg;
  uint32_t first = loop_of(plan, plan->entry_loops.items[0].loop)->header, last = first;
  LC_EACH (entry_loop, plan->entry_loops) {
    last = LC_MAX(last, LC_LAST(loop_of(plan, entry_loop->loop)->blocks));
    while (!lc_cfg_dominates(cfg, first, loop_of(plan, entry_loop->loop)->header))
      first = cfg->blocks.items[first].dominator;
  }
  LC_EACH (remainder, plan->remainders)
    LC_EACH (at, (*remainder)->insns)
      last = LC_MAX(last, code->block_of[*at]);
  for (int guards = 0; guards < MAX_GUARD_BLOCKS; guards++) {
    uint32_t above = cfg->blocks.items[first].dominator;
    if (above == LC_NO_INDEX || cfg->blocks.items[above].loop != plan->around ||
        !guard_count(plan, above))
      break;
    first = above;
  }
  plan->first_block = first;
  plan->last_block = last;
}

struct lc_entry_plan lc_entry_plan_of(const struct lc_match *match,
                                      const struct lc_binary_loop *main,
                                      const struct lc_loop_cost *loop_cost,
                                      struct lc_arena *arena) {
  struct lc_entry_plan plan = {.match = match, .instance = main->instance};
  plan.around = loop_of(&plan, main->body.loop)->parent;
  LC_EACH (loop, main->instance->loops) {
    bool helps = false;
    LC_EACH (helper, main->peels_and_tails)
      helps |= *helper == *loop && loop_of(&plan, *loop)->parent == plan.around;
    if (helps || *loop == main->body.loop)
      add_entry_loop(&plan, *loop, loop_cost, !helps, arena);
  }
  LC_EACH (remainder, main->instance->remainders)
    if (remainder->loop == main->body.loop)
      LC_PUSH(arena, &plan.remainders, remainder);
  LC_EACH (entry_loop, plan.entry_loops)
    if (!entry_loop->factor)
      plan.entry_loops.count = 0;
  if (plan.entry_loops.count)
    find_extent(&plan);
  return plan;
}

struct lc_entry_plan lc_entry_plan_narrowed(const struct lc_entry_plan *plan, uint32_t factor,
                                            struct lc_arena *arena) {
  struct lc_entry_plan narrowed = *plan;
  narrowed.entry_loops = (__typeof__(narrowed.entry_loops)){0};
  narrowed.remainders.count = 0;
  uint32_t largest = 0;
  LC_EACH (entry_loop, plan->entry_loops)
    if (entry_loop->factor <= factor) {
      LC_PUSH(arena, &narrowed.entry_loops, *entry_loop);
      largest = LC_MAX(largest, entry_loop->factor);
    }
  LC_EACH (entry_loop, narrowed.entry_loops)
    entry_loop->is_main = entry_loop->factor == largest;
  return narrowed;
}

struct assembly {
  const struct lc_entry_plan *plan;
  struct lc_trace trace;
  uint32_t bases; // used so far: each stretch of code numbers its own from 1
  // In the steady state: of all iterations over all paths, of the traced ones over all paths, and
  // of the traced ones on the one path that the trace takes.
  double all_cycles, traced_cycles, typical_cycles;
  struct lc_arena *arena;
};

// An address that moves in a known way keeps its base from one repetition to the next.
static void append(struct assembly *assembly, const struct lc_trace *trace, uint64_t repetitions) {
  uint32_t first_base = assembly->bases;
  LC_EACH (traced, *trace)
    assembly->bases = LC_MAX(assembly->bases, first_base + traced->address.base);
  uint32_t base_count = assembly->bases - first_base;
  for (uint64_t turn = 0; turn < repetitions; turn++) {
    LC_EACH (traced, *trace) {
      struct lc_trace_insn copy = *traced;
      if (copy.address.base) {
        bool keeps_base = copy.address.evolution == LC_EVOLUTION_CONSTANT || copy.address.on_stack;
        copy.address.base += keeps_base || !turn ? first_base : assembly->bases;
        copy.address.stream = copy.address.base;
        copy.address.offset += (int64_t)((uint64_t)copy.address.advance * turn);
        if (copy.address.evolution != LC_EVOLUTION_INDIRECT)
          copy.address.evolution = LC_EVOLUTION_UNKNOWN;
        copy.address.advance = 0;
      }
      copy.controls_loop = false;
      LC_PUSH(assembly->arena, &assembly->trace, copy);
    }
    assembly->bases += turn ? base_count : 0;
  }
}

struct way {
  uint32_t cost, previous; // a cost of 0 is no way; all others are 1 too high
};

static void offer(struct way *way, uint32_t cost, uint32_t previous) {
  if (!way->cost || cost < way->cost)
    *way = (struct way){cost, previous};
}

// The blocks after `from` on the way with the least glue to `goal`, last first. With no goal, the
// way ends with the first block past the entry plan, which has the final reduction if no other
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
    uint32_t cost = way->cost + (is_start ? 0 : guard_count(plan, block));
    LC_EACH (to, cfg->blocks.items[block].successors)
      if (*to > block && *to <= last) {
        offer(&ways[*to - first], cost, block);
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

static void append_blocks(struct assembly *assembly, struct lc_indices last_first) {
  const struct lc_match *match = assembly->plan->match;
  struct lc_indices insns = {0};
  for (size_t at = last_first.count; at-- > 0;)
    LC_EACH_INSN (insn, match->code, last_first.items[at])
      if (is_guard(assembly->plan, insn))
        LC_PUSH(assembly->arena, &insns, insn);
  struct lc_trace guard = lc_trace_of(match->code, match->flow, insns, assembly->arena);
  append(assembly, &guard, 1);
}

static void append_entry_loop(struct assembly *assembly, const struct lc_entry_loop *entry_loop,
                              uint64_t iterations) {
  uint64_t traced =
      LC_MIN(iterations, MAX_STEPS_PER_ENTRY_LOOP / (entry_loop->body->count + 1) + 1);
  append(assembly, entry_loop->body, traced);
  assembly->all_cycles += (double)iterations * entry_loop->cycles;
  assembly->traced_cycles += (double)traced * entry_loop->cycles;
  assembly->typical_cycles += (double)traced * entry_loop->body_cycles;
}

// Adds the iterations and paths that the trace lacks. Where entries overlap, the trace takes less
// than its steady state, and cheaper paths can only save their share of that: if the traced path
// has 20 cycles, the mean 15, and overlap leaves 4, they save 1 and not 5.
static double complete_cycles(const struct assembly *assembly, double modelled) {
  double other_paths = assembly->traced_cycles - assembly->typical_cycles;
  if (other_paths < 0)
    other_paths *= fmin(1, modelled / assembly->typical_cycles);
  return modelled + other_paths + assembly->all_cycles - assembly->traced_cycles;
}

// Straight-line code leaves when it runs out of iterations; masked code runs whole.
static void append_remainders(struct assembly *assembly, const struct lc_trip_split *split) {
  const struct lc_match *match = assembly->plan->match;
  LC_EACH (listed, assembly->plan->remainders) {
    const struct lc_remainder *remainder = *listed;
    uint64_t taken = split->taken[listed - assembly->plan->remainders.items];
    struct lc_indices insns = remainder->insns;
    if (!taken || !remainder->is_masked)
      insns.count = insns.count * taken / LC_MAX(remainder->max_iterations, 1);
    struct lc_trace trace = lc_trace_of(match->code, match->flow, insns, assembly->arena);
    append(assembly, &trace, 1);
  }
}

static bool masks_itself(const struct lc_entry_plan *plan) {
  return plan->remainders.count && !plan->remainders.items[0]->insns.count;
}

// The main loop first, then the largest factor that is left. Returns the iterations left over.
static uint64_t split_to_entry_loops(const struct lc_entry_plan *plan, uint64_t trip_count,
                                     uint64_t *iterations) {
  uint64_t left = trip_count;
  for (const struct lc_entry_loop *next = NULL;; next = NULL) {
    LC_EACH (entry_loop, plan->entry_loops)
      if (!iterations[entry_loop - plan->entry_loops.items] && left &&
          (entry_loop->factor <= left || (entry_loop->is_main && masks_itself(plan))) &&
          (!next || entry_loop->is_main || (!next->is_main && entry_loop->factor > next->factor)))
        next = entry_loop;
    if (!next)
      return left;
    uint64_t count = (left + (masks_itself(plan) ? next->factor - 1 : 0)) / next->factor;
    iterations[next - plan->entry_loops.items] = count;
    left -= LC_MIN(left, count * next->factor);
  }
}

// GCC's unroller peels whole vectors off a vector loop.
static uint64_t grain_of(const struct lc_entry_plan *plan, const struct lc_remainder *remainder) {
  uint32_t width = plan->match->binary_loops[remainder->loop].shape.vector_width;
  return width && remainder->role == LC_ROLE_PEEL && remainder->max_iterations % width == 0 ? width
                                                                                            : 1;
}

struct lc_trip_split lc_entry_plan_split(const struct lc_entry_plan *plan, uint64_t trip_count,
                                         struct lc_arena *arena) {
  struct lc_trip_split split = {.runs = LC_NEW(arena, uint64_t, plan->entry_loops.count),
                                .taken = LC_NEW(arena, uint64_t, plan->remainders.count)};
  uint64_t left = split.left = split_to_entry_loops(plan, trip_count, split.runs);
  LC_EACH (entry_loop, plan->entry_loops)
    if (!entry_loop->is_main && plan->match->binary_loops[entry_loop->loop].shape.vector_width <= 1)
      split.scalar += split.runs[entry_loop - plan->entry_loops.items] * entry_loop->factor;
  for (size_t at = 0; at < plan->remainders.count; at++) {
    const struct lc_remainder *remainder = plan->remainders.items[at];
    uint64_t grain = grain_of(plan, remainder);
    left -= split.taken[at] = LC_MIN(left, remainder->max_iterations) / grain * grain;
    split.scalar += grain == 1 && !remainder->is_masked ? split.taken[at] : 0;
  }
  return split;
}

struct lc_entry_cost lc_entry_cost(struct lc_model *model, const struct lc_entry_plan *plan,
                                   uint64_t trip_count) {
  struct lc_entry_cost run = {.trip_count = trip_count, .cycles = NAN};
  LC_SCRATCH(scratch);
  struct lc_trip_split split = lc_entry_plan_split(plan, trip_count, &scratch);
  if (!plan->entry_loops.count || (split.left == trip_count && !plan->remainders.count))
    return run;

  struct assembly assembly = {.plan = plan, .arena = &scratch};
  double carried = 0;
  uint32_t first = plan->first_block;
  struct lc_indices from = {&first, 1, 1};
  if (plan->match->code->cfg->blocks.items[first].loop == plan->around)
    append_blocks(&assembly, from);
  LC_EACH (entry_loop, plan->entry_loops) {
    uint64_t count = split.runs[entry_loop - plan->entry_loops.items];
    if (!count)
      continue;
    append_blocks(&assembly,
                  shortest_way(plan, from, loop_of(plan, entry_loop->loop)->header, &scratch));
    append_entry_loop(&assembly, entry_loop, count);
    carried += (double)count * entry_loop->carried_cycles;
    from = loop_of(plan, entry_loop->loop)->blocks;
    run.main_trips += entry_loop->is_main ? LC_MIN(count * entry_loop->factor, trip_count) : 0;
  }
  append_blocks(&assembly, shortest_way(plan, from, LC_NO_INDEX, &scratch));
  append_remainders(&assembly, &split);
  struct lc_model_options independent = {.has_free_iterations = true,
                                         .ignores_placement = plan->ignores_placement};
  if (assembly.trace.count)
    run.cycles = fmax(
        carried,
        complete_cycles(&assembly,
                        lc_model_loop_with(model, &assembly.trace, independent, &scratch).cycles));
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
