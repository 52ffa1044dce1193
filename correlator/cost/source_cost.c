// A source loop's iterations are shared among its versions, and each version's are split among its
// main loop, tails and remainders. The result is a list of traces, each with how often it runs.
//
// For 27 iterations of a loop with a main loop of factor 16 and a scalar tail, the main loop runs
// 1/27 times per source iteration and the tail 11/27 times. The cycles are those of one whole
// entry, guards included, over 27. In the steady state they are the main loop's, over 16.
//
// Code that was unrolled into a binary loop is part of that loop's traces. The guards of an inner
// loop are not: they are the inner loop's cost.
#include "cost/source_cost.h"

#include "base/assert.h"
#include "cost/alignment.h"
#include "cost/arguments.h"
#include "cost/entry_cost.h"
#include "cost/indexed_recurrence.h"
#include "cost/outer_recurrence.h"
#include "image/listing.h"

#include <math.h>

// A recurrence that only a profile shows is worth a word if it makes the loop so many times slower.
static const double min_wait = 1.1;

struct builder {
  struct lc_cost_context *context;
  const struct lc_cost_query *query;
  const struct lc_match *match;
  struct lc_cost_options options;
  struct lc_loop_cost *loop_cost; // for each of the function's loops, as the options want them
  struct lc_source_cost cost;
  struct lc_arena *arena;
};

// Traces

bool lc_serves_inner_loop(const struct lc_match *match, uint32_t loop,
                          const struct lc_trace_insn *traced) {
  const struct lc_instance *own = match->binary_loops[loop].instance;
  const struct lc_instance *owner = match->owner_of[lc_code_index(match->code, traced->insn)];
  if (traced->controls_loop || !match->code->cfg->loops.items[loop].children.count)
    return false;
  for (; owner && owner != own; owner = owner->parent)
    if (owner->loops.count && !lc_instance_holds(owner, own))
      return true;
  return false;
}

static struct lc_trace without_inner_guards(const struct builder *builder, uint32_t loop,
                                            struct lc_trace trace) {
  if (!builder->match->code->cfg->loops.items[loop].children.count)
    return trace;
  struct lc_trace own = {0};
  LC_EACH (traced, trace)
    if (!lc_serves_inner_loop(builder->match, loop, traced))
      LC_PUSH(builder->arena, &own, *traced);
  return own.count < trace.count ? own : trace;
}

static struct lc_caller as_caller(const struct lc_match *match, uint32_t loop) {
  struct lc_caller caller = {match->flow->at_header + (size_t)loop * LC_REG_COUNT, .repeats = true};
  const struct lc_cfg *cfg = match->code->cfg;
  LC_EACH (block, cfg->loops.items[loop].blocks)
    if (cfg->blocks.items[*block].loop != loop)
      LC_EACH_INSN (at, match->code, *block)
        caller.renewed = lc_regs_union(caller.renewed, match->code->insns.items[at].writes);
  lc_regs_remove(&caller.renewed, match->code->abi->stack_pointer);
  return caller;
}

static struct lc_weighted_paths with_callees(const struct builder *builder, struct lc_caller caller,
                                             struct lc_trace trace, size_t most) {
  struct lc_callees *callees = builder->options.callees_are_libraries
                                   ? &builder->context->library_callees
                                   : &builder->context->callees;
  struct lc_weighted_paths paths = {0};
  if (builder->options.includes_callees)
    paths = lc_callees_splice(callees, &trace, most, builder->arena);
  LC_EACH (path, paths)
    lc_trace_follow_arguments(&path->trace, callees, caller);
  if (!paths.count)
    LC_PUSH(builder->arena, &paths, {trace, 1});
  return paths;
}

static struct lc_timing time_trace(const struct builder *builder, const struct lc_trace *trace,
                                   bool is_straight) {
  struct lc_model_options options = {.ignores_placement = builder->options.ignores_placement,
                                     .ignores_carried_dependencies = is_straight,
                                     .skips_insn_ports = builder->context->skips_insn_ports};
  return lc_model_loop_with(builder->context->model, trace, options, builder->arena);
}

// Starts from the binary loop's own cost, and times again only the paths that differ. A path
// becomes several if its callees have.
static struct lc_loop_cost time_loop(const struct builder *builder, uint32_t loop) {
  const struct lc_loop_cost *plain =
      lc_function_loop_cost(builder->context, builder->query->function, loop);
  size_t most = LC_MAX(LC_MAX_FUNCTION_PATHS / plain->paths.count, 2);
  struct lc_loop_cost loop_cost = *plain;
  lc_loop_cost_clear(&loop_cost, plain->paths.count * most, builder->arena);
  struct lc_caller caller = {0};
  if (builder->options.includes_callees)
    caller = as_caller(builder->match, loop);
  for (size_t at = 0; at < plain->paths.count; at++) {
    const struct lc_path *path = &plain->paths.items[at];
    struct lc_trace own = without_inner_guards(builder, loop, path->trace);
    if (builder->options.ignores_placement)
      own = lc_trace_without_alignment(own, builder->arena);
    struct lc_weighted_paths whole = with_callees(builder, caller, own, most);
    bool is_moved = builder->options.ignores_placement && plain->timings[at].alignment_cycles > 0;
    loop_cost.has_profile_weights &= !whole.is_guess || !plain->weights[at];
    LC_EACH (each, whole) {
      bool is_same = each->trace.items == path->trace.items && !is_moved;
      size_t added = loop_cost.paths.count++;
      loop_cost.paths.items[added] = (struct lc_path){path->blocks, each->trace};
      loop_cost.timings[added] =
          is_same ? plain->timings[at] : time_trace(builder, &each->trace, false);
      loop_cost.is_error_path[added] = plain->is_error_path[at];
      loop_cost.weights[added] = plain->weights[at] * each->weight;
    }
  }
  lc_loop_cost_average(&loop_cost);
  return loop_cost;
}

static struct lc_weighted_trace path_of(const struct builder *builder, uint32_t loop, size_t path,
                                        double jam) {
  const struct lc_loop_cost *loop_cost = &builder->loop_cost[loop];
  const struct lc_binary_loop *binary_loop = &builder->match->binary_loops[loop];
  return (struct lc_weighted_trace){.match = builder->match,
                                    .trace = &loop_cost->paths.items[path].trace,
                                    .timing = &loop_cost->timings[path],
                                    .factor = binary_loop->shape.factor * jam,
                                    .binary_loop = binary_loop,
                                    .loop_cost = loop_cost,
                                    .path = path};
}

static void add_loop(struct builder *builder, uint32_t loop, double runs, double jam,
                     const struct lc_weighted_trace *serves) {
  for (size_t path = 0; path < builder->loop_cost[loop].paths.count; path++) {
    struct lc_weighted_trace weighted = path_of(builder, loop, path, jam);
    weighted.runs = runs * builder->loop_cost[loop].weights[path];
    weighted.serves = serves;
    if (weighted.runs > 0)
      LC_PUSH(builder->arena, &builder->cost.traces, weighted);
  }
}

// Returns its cycles per source iteration.
static double add_straight_code(struct builder *builder, struct lc_indices insns, double runs,
                                double factor, const struct lc_weighted_trace *serves) {
  const struct lc_match *match = builder->match;
  struct lc_arena *arena = builder->arena;
  if (!insns.count || !(runs > 0))
    return NAN;
  struct lc_dataflow *flow = lc_function_dataflow(builder->query->function);
  struct lc_weighted_paths paths =
      with_callees(builder, (struct lc_caller){0}, lc_trace_of(match->code, flow, insns, arena),
                   LC_MAX_FUNCTION_PATHS);
  double cycles = 0;
  LC_EACH (path, paths) {
    struct lc_timing *timing = LC_NEW(arena, struct lc_timing, 1);
    *timing = time_trace(builder, &path->trace, true);
    LC_PUSH(arena, &builder->cost.traces,
            {match, &path->trace, timing, runs * path->weight, factor, .serves = serves});
    cycles += lc_weighted_cycles(&LC_LAST(builder->cost.traces));
  }
  return cycles;
}

// Versions

// `share` is the part of the source iterations that go to this version. Returns their cycles.
static double add_entries(struct builder *builder, const struct lc_entry_plan *plan, uint32_t main,
                          double share, double jam) {
  struct lc_mean_entry entry =
      lc_entry_plan_mean(builder->context->model, plan, &builder->query->trips, builder->arena);
  if (isnan(entry.cycles))
    return NAN;
  double entries = share / jam / entry.iterations;
  struct lc_weighted_trace *served = LC_NEW(builder->arena, struct lc_weighted_trace, 1);
  *served = path_of(builder, main, builder->loop_cost[main].typical, jam);
  for (size_t at = 0; at < plan->entry_loops.count; at++)
    add_loop(builder, plan->entry_loops.items[at].loop, entries * entry.runs[at], jam,
             plan->entry_loops.items[at].is_main ? NULL : served);
  for (size_t at = 0; at < plan->remainders.count; at++) {
    const struct lc_remainder *remainder = plan->remainders.items[at];
    double factor = LC_MAX(remainder->max_iterations, 1);
    add_straight_code(builder, remainder->insns, entries * entry.taken[at] / factor, factor,
                      served);
  }
  add_straight_code(builder, entry.guards, entries, entry.iterations, served);
  builder->cost.left_over += share * entry.scalar / entry.iterations;
  double chained = builder->options.ignores_observed_recurrences
                       ? 0
                       : lc_outer_recurrence_cycles(builder->context, builder->query->function,
                                                    &builder->match->binary_loops[main]);
  builder->cost.entries_wait |= chained > min_wait * entry.cycles;
  return entries * fmax(entry.cycles, chained);
}

// An outer loop's entries are long beside its guards, so only an innermost one is costed by entry.
static void add_version(struct builder *builder, const struct lc_binary_loop *version,
                        double share) {
  uint32_t loop = version->body.loop;
  double jam = lc_unroll_and_jam_factor(builder->match, version);
  double runs = version->shape.factor ? share / jam / version->shape.factor : NAN;
  struct lc_entry_plan plan = {0};
  if (builder->query->trips.count && !builder->match->code->cfg->loops.items[loop].children.count)
    plan = lc_entry_plan_of(builder->match, version, builder->loop_cost, builder->context->profile,
                            builder->arena);
  plan.ignores_placement = builder->options.ignores_placement;

  double steady_cycles = runs * builder->loop_cost[loop].cycles;
  double cycles =
      plan.entry_loops.count ? add_entries(builder, &plan, loop, share, jam) : steady_cycles;
  if (!plan.entry_loops.count || isnan(cycles))
    add_loop(builder, loop, runs, jam, NULL);
  if (!builder->options.ignores_observed_recurrences && !version->cfg_loop->children.count) {
    double chained =
        runs * lc_indexed_recurrence_cycles(builder->context, version, &builder->loop_cost[loop]);
    builder->cost.loads_wait |= chained > min_wait * cycles;
    cycles = chained > cycles ? chained : cycles;
  }
  builder->cost.cycles += cycles;
  builder->cost.steady_cycles += steady_cycles;
  builder->cost.in_fallbacks += version->roles & LC_ROLE_MAIN ? 0 : share;
}

static void add_versions(struct builder *builder) {
  const struct lc_instance *instance = builder->query->instance;
  builder->loop_cost =
      LC_NEW(builder->arena, struct lc_loop_cost, builder->match->code->cfg->loops.count);
  LC_EACH (loop, instance->loops)
    builder->loop_cost[*loop] = time_loop(builder, *loop);
  const double *shares = lc_version_shares(builder->match, instance, builder->loop_cost,
                                           builder->query->seconds, builder->arena);
  for (size_t at = 0; at < instance->loops.count; at++)
    if (shares[at] > 0)
      add_version(builder, &builder->match->binary_loops[instance->loops.items[at]], shares[at]);
}

// Code that is no loop

// Its instructions, and those between them that belong to no statement, as spills and shuffles may.
static struct lc_indices straight_code_of(const struct builder *builder, uint32_t enclosing) {
  const struct lc_match *match = builder->match;
  const uint32_t *block_of = match->code->block_of;
  struct lc_indices insns = {0};
  size_t own_count = 0;
  for (uint32_t at = 0; at < match->code->insns.count; at++) {
    if (match->code->cfg->blocks.items[block_of[at]].loop != enclosing)
      continue;
    bool follows_own = own_count && block_of[at] == block_of[insns.items[own_count - 1]];
    if (lc_instance_holds(builder->query->instance, match->owner_of[at])) {
      LC_PUSH(builder->arena, &insns, at);
      own_count = insns.count;
    } else if (follows_own && !match->owner_of[at]) {
      LC_PUSH(builder->arena, &insns, at);
    }
  }
  insns.count = own_count;
  return insns;
}

static void add_unrolled(struct builder *builder) {
  const struct lc_binary_loop *enclosing =
      lc_instance_enclosing_loop(builder->match, builder->query->instance);
  struct lc_indices insns =
      straight_code_of(builder, enclosing ? enclosing->body.loop : LC_NO_INDEX);
  double copies = enclosing ? enclosing->shape.factor : 1;
  double factor = copies * (builder->query->trips.count ? builder->query->trips.mean : 1);
  if (factor > 0)
    builder->cost.cycles = builder->cost.steady_cycles =
        add_straight_code(builder, insns, 1 / factor, factor, NULL);
}

struct lc_source_cost lc_cost_source_loop(struct lc_cost_context *context,
                                          const struct lc_cost_query *query,
                                          struct lc_arena *arena) {
  struct builder builder = {context, query, &query->function->match, query->options,
                            .arena = arena};
  builder.options.ignores_placement |= !lc_image_has_layout(context->image);
  if (query->instance->loops.count)
    add_versions(&builder);
  else
    add_unrolled(&builder);
  if (!builder.cost.traces.count)
    builder.cost.cycles = builder.cost.steady_cycles = NAN;
  LC_ASSERT(!(builder.cost.cycles < 0) && builder.cost.in_fallbacks < 1 + 1e-6);
  return builder.cost;
}
