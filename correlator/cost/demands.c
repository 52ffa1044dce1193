// A nest counts in binary iterations, and holds other source loops too. This file picks out one
// source loop's reuses, and divides them by the source iterations that its binary loops do in that
// nest. A main loop of factor 16 that runs once and a scalar tail that runs 11 times do 27.
#include "cost/demands.h"

#include "base/integer.h"
#include "cost/carried.h"
#include "cost/chase.h"
#include "cost/gathers.h"
#include "cost/streamed.h"
#include "model/reach.h"

#include <math.h>

// The working set is the longest distance of a part of the data that is at least so large, or of
// lines that are used so often.
static const double min_data_share = 0.05, min_use_share = 0.02;
// A prefetcher needs a few lines to find a stream.
static const double untrained_bytes = 4 * LC_LINE_BYTES;

struct builder {
  struct lc_cost_context *context;
  const struct lc_cost_query *query;
  const struct lc_source_cost *cost;
  const struct lc_loop_nests *nests;
  struct lc_memory_demand common; // without reuses
  struct lc_arena *arena;
};

// Each part of a distributed loop does all the iterations.
static double source_iterations_in(const struct lc_cost_query *query, const struct lc_nest *nest) {
  double sum = 0, most = 0;
  for (uint32_t loop = 0; loop < nest->loops.count; loop++) {
    const struct lc_binary_loop *own = lc_binary_loop_in_nest(query, &nest->loops.items[loop]);
    if (!own)
      continue;
    double iterations = lc_nest_iterations(nest, loop) * own->shape.factor *
                        lc_unroll_and_jam_factor(&query->function->match, own);
    sum += iterations;
    most = fmax(most, iterations);
  }
  return query->instance->transformations & LC_DISTRIBUTED ? most : sum;
}

static bool fetches(const struct lc_reuse *reuse) {
  return reuse->kind == LC_REUSE_LOAD || reuse->kind == LC_REUSE_STORE;
}

static int compare_far_first(const void *left, const void *right) {
  const struct lc_reuse *a = left, *b = right;
  return LC_COMPARE(b->distance, a->distance);
}

// `data_lines` are those of the nest's footprint, per source iteration.
static double working_set_of(struct lc_reuses reuses, double data_lines) {
  LC_SCRATCH(scratch);
  reuses.items = lc_arena_copy(&scratch, reuses.items, reuses.count, sizeof *reuses.items);
  LC_SORT(reuses, compare_far_first);
  double uses = 0;
  LC_EACH (reuse, reuses)
    uses += fetches(reuse) ? reuse->count : 0;
  double wanted = fmin(min_data_share * data_lines, min_use_share * uses);
  LC_EACH (reuse, reuses) {
    wanted -= fetches(reuse) ? reuse->count : 0;
    if (wanted < 0)
      return reuse->distance;
  }
  return 0;
}

// Whether a path of the loop has a prefetch instruction for the array that this one accesses.
static bool is_prefetched(const struct lc_source_cost *cost, uint64_t insn) {
  LC_EACH (weighted, cost->traces)
    LC_EACH (prefetch, *weighted->trace) {
      if (!prefetch->insn->access.prefetches || !prefetch->address.base)
        continue;
      LC_EACH (traced, *weighted->trace)
        if (traced->insn->address == insn && (traced->address.base == prefetch->address.base ||
                                              traced->address.stream == prefetch->address.stream))
          return true;
    }
  return false;
}

static void add_advances(const struct lc_source_cost *cost, struct lc_nest *nest) {
  LC_EACH (weighted, cost->traces)
    LC_EACH (traced, *weighted->trace)
      LC_EACH (access, nest->accesses)
        if (access->insn == traced->insn->address &&
            traced->address.evolution == LC_EVOLUTION_CONSTANT)
          access->irregularity.advance = lc_magnitude(traced->address.advance);
}

static double delay_of(const struct builder *builder, const struct lc_nest_access *access,
                       struct lc_reuses reuses) {
  if (!lc_nest_access_is_irregular(access) || !(access->runs > 0))
    return 0;
  return lc_mean_delay(builder->context->cpu, &reuses, builder->nests->threads) / access->runs;
}

// Short entries that do not wait for each other, such as lookups in a hash table, overlap as far as
// the core looks ahead.
static double overlapping_entries(const struct builder *builder) {
  const struct lc_trips *trips = &builder->query->trips;
  if (!trips->count)
    return 1;
  LC_EACH (weighted, builder->cost->traces)
    if (weighted->binary_loop &&
        lc_carried_cycles(weighted->match->code, weighted->binary_loop->body.loop,
                          weighted->loop_cost) > 0)
      return 1;
  double window = builder->context->cpu->machine.windows[LC_WINDOW_REORDER_BUFFER];
  return fmax(1, window / builder->common.micro_ops / trips->mean);
}

// With its data in L1 a chain takes no longer than the core, which has its own overlap of entries.
static double chain_cycles_in(const struct builder *builder, const struct lc_nest *nest,
                              const double *delays) {
  struct lc_model *model = builder->context->model;
  double delayed = lc_chase_cycles(model, builder->cost, nest, delays);
  if (!(delayed > 0))
    return 0;
  LC_SCRATCH(scratch);
  const double *none = LC_NEW(&scratch, double, nest->accesses.count);
  double overlap = overlapping_entries(builder);
  double in_l1 = lc_chase_cycles(model, builder->cost, nest, none) / overlap;
  return delayed / overlap - fmax(0, in_l1 - builder->cost->cycles);
}

// Per run of the access, those of its loads that no prefetcher foresees and that miss L1.
static double random_misses_of(const struct builder *builder, const struct lc_nest_access *access,
                               struct lc_reuses reuses) {
  double misses = 0;
  LC_EACH (reuse, reuses)
    if (reuse->kind == LC_REUSE_LOAD && reuse->order == LC_ORDER_RANDOM &&
        reuse->distance > builder->context->cpu->l1.bytes)
      misses += reuse->count;
  return misses / access->runs;
}

// Where a stream starts with a miss, all its loads wait until a prefetcher has found it.
static double chance_to_wait(const struct lc_trace_insn *traced, const struct lc_nest *nest,
                             const double *misses) {
  LC_EACH (access, nest->accesses) {
    if (access->insn != traced->insn->address || !misses[access - nest->accesses.items])
      continue;
    double loads = 1;
    if (traced->address.evolution == LC_EVOLUTION_CONSTANT && traced->address.advance)
      loads = fmin(nest->loops.items[access->loop].iterations,
                   fmax(1, untrained_bytes / (double)lc_magnitude(traced->address.advance)));
    return fmin(1, loads * misses[access - nest->accesses.items]);
  }
  return 0;
}

static double window_load_in(const struct builder *builder, const struct lc_nest *nest,
                             const double *misses) {
  double load = 0;
  LC_EACH (weighted, builder->cost->traces) {
    LC_SCRATCH(scratch);
    double *chances = LC_NEW(&scratch, double, weighted->trace->count), most = 0;
    for (size_t at = 0; at < weighted->trace->count; at++) {
      if (weighted->trace->items[at].insn->access.loads)
        chances[at] = chance_to_wait(&weighted->trace->items[at], nest, misses);
      most = fmax(most, chances[at]);
    }
    if (most > 0)
      load +=
          weighted->runs * lc_model_window_load(builder->context->model, weighted->trace, chances);
  }
  return load;
}

static struct lc_nest_demand demand_in(const struct builder *builder, const struct lc_nest *plain) {
  LC_SCRATCH(scratch);
  struct lc_nest nest =
      lc_nest_with_chases(builder->context->model, builder->cost, plain, &scratch);
  add_advances(builder->cost, &nest);
  struct lc_reuses *reuses = lc_nest_reuses(&nest, builder->nests->options, &scratch);
  lc_mark_gathers(builder->context->cpu, builder->cost, &nest, reuses);
  double iterations = source_iterations_in(builder->query, &nest);
  double *delays = LC_NEW(&scratch, double, nest.accesses.count);
  double *misses = LC_NEW(&scratch, double, nest.accesses.count), all_misses = 0;
  struct lc_nest_demand demand = {builder->common, .weight = nest.weight};
  for (size_t at = 0; at < nest.accesses.count; at++) {
    const struct lc_nest_access *access = &nest.accesses.items[at];
    if (!lc_binary_loop_in_nest(builder->query, &nest.loops.items[access->loop]))
      continue;
    // A small extent has been touched whole before its window ends, and so has no reuses.
    demand.working_set = fmax(demand.working_set, access->irregularity.extent);
    bool has_prefetch = is_prefetched(builder->cost, access->insn);
    delays[at] = has_prefetch ? 0 : delay_of(builder, access, reuses[at]);
    misses[at] = has_prefetch ? 0 : random_misses_of(builder, access, reuses[at]);
    all_misses += misses[at];
    LC_EACH (reuse, reuses[at]) {
      reuse->count *= lc_nest_iterations(&nest, access->loop) / iterations;
      reuse->is_prefetched = has_prefetch;
      LC_PUSH(builder->arena, &demand.memory.reuses, *reuse);
    }
  }
  demand.memory.lines_loaded = lc_streamed_lines_loaded(builder->query, &nest) / iterations;
  demand.memory.chain_cycles = chain_cycles_in(builder, &nest, delays);
  if (all_misses > 0)
    demand.memory.window_load = window_load_in(builder, &nest, misses);
  double data_lines = lc_nest_footprint(&nest) / LC_LINE_BYTES / iterations;
  demand.working_set = fmax(demand.working_set, working_set_of(demand.memory.reuses, data_lines));
  if (builder->nests->options.working_set > 0)
    demand.working_set = builder->nests->options.working_set;
  return demand;
}

struct lc_demands lc_demands_of(struct lc_cost_context *context, const struct lc_cost_query *query,
                                const struct lc_source_cost *cost,
                                const struct lc_loop_nests *nests, struct lc_arena *arena) {
  struct lc_demands demands = {cost->cycles, lc_mispredictions_in(context, cost, &query->trips),
                               .basis = nests->basis, .left_out = nests->left_out};
  struct builder builder = {
      context, query, cost, nests, {.core_cycles = cost->cycles, .threads = nests->threads}, arena};
  LC_EACH (weighted, cost->traces) {
    const double *bounds = weighted->timing->bounds;
    builder.common.micro_ops += weighted->runs * weighted->timing->micro_ops;
    builder.common.access_cycles +=
        weighted->runs * fmax(bounds[LC_BOTTLENECK_LOAD], bounds[LC_BOTTLENECK_STORE]);
  }
  builder.common.access_cycles = fmin(builder.common.access_cycles, cost->cycles);
  LC_EACH (nest, nests->nests)
    if (source_iterations_in(query, nest) > 0 && nest->weight > 0)
      LC_PUSH(arena, &demands.nests, demand_in(&builder, nest));
  return demands;
}
