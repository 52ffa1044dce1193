// Chooses the trip counts that a source loop is costed at, and puts its costs into its result.
#include "analysis/source_cost.h"

#include "cost/library_calls.h"
#include "match/trip_count.h"

#include <math.h>

enum { LARGEST_SHOWN_MULTIPLE = 64 };

// Whether it holds a loop whose trip count is not a constant. --trip-count is meant for that one.
static bool holds_variable_loop(const struct lc_match *match, const struct lc_instance *instance) {
  const struct lc_cfg *cfg = match->code->cfg;
  LC_EACH (child, instance->children)
    if ((*child)->fate == LC_FATE_LIBCALL && !lc_instance_constant_trip_count(match, *child))
      return true;
  LC_EACH (loop, instance->loops)
    LC_EACH (block, cfg->loops.items[*loop].blocks) {
      const struct lc_instance *inner =
          match->binary_loops[cfg->blocks.items[*block].loop].instance;
      if (inner != instance && (!inner || !lc_instance_constant_trip_count(match, inner)))
        return true;
    }
  return false;
}

// A constant comes first, then the user's count, then the profile's.
static void choose_trip_count(const struct lc_function_context *context,
                              struct lc_source_loop_result *result) {
  const struct lc_match *match = context->match;
  const struct lc_instance *instance = match->instances.items[result->instance_index];
  result->trip_count = lc_instance_constant_trip_count(match, instance);
  result->has_constant_trip_count = result->trip_count != 0;
  if (result->trip_count && context->module->profile)
    lc_trips_fix(&result->profile.trips, result->trip_count, context->results);
  if (result->trip_count || (!instance->loops.count && instance->fate != LC_FATE_LIBCALL))
    return;
  if (!holds_variable_loop(match, instance))
    result->trip_count = context->module->trip_count;
  if (!result->trip_count && result->profile.trips.mean > 0) {
    result->has_measured_trip_count = true;
    result->trip_count = (uint64_t)fmax(1, round(result->profile.trips.mean));
  }
}

struct lc_cost_query lc_cost_query_of(const struct lc_source_loop_result *loop,
                                      struct lc_decoded_function *function,
                                      struct lc_arena *arena) {
  const struct lc_source_loop_profile *profile = &loop->profile;
  struct lc_cost_query query = {.function = function,
                                .instance = function->match.instances.items[loop->instance_index],
                                .trips = lc_unknown_trips,
                                .seconds = {profile->main_seconds,
                                            profile->peel_seconds + profile->tail_seconds,
                                            profile->fallback_seconds}};
  if (loop->has_measured_trip_count)
    query.trips = profile->trips;
  else if (loop->trip_count)
    lc_trips_fix(&query.trips, loop->trip_count, arena);
  return query;
}

// A loop that uses instructions that the CPU lacks has no cycles.
static bool can_run(const struct lc_source_loop_result *result) {
  LC_EACH (loop, result->loops)
    if (isnan((*loop)->cost.cycles))
      return false;
  return true;
}

static double insns_in(const struct lc_source_cost *cost) {
  double insns = 0;
  LC_EACH (weighted, cost->traces)
    insns += weighted->runs * (double)weighted->trace->count;
  return insns;
}

// The loop's work overlaps with its callees', so their part is what the account gains with them.
static void add_library_calls(const struct lc_function_context *context, struct lc_cost_query query,
                              struct lc_source_loop_result *result) {
  LC_SCRATCH(scratch);
  struct lc_source_cost cost = lc_cost_with_library_calls(context->cost, query, &scratch);
  struct lc_account whole =
      lc_account_for(context->cost, &query, &cost, context->module->working_set);
  if (!(whole.cycles > result->account.cycles))
    return;
  result->account.calls = whole.cycles - result->account.cycles;
  result->account.sharing = whole.sharing;
  result->insns_per_iteration = insns_in(&cost);
  struct lc_source_loop_profile *profile = &result->profile;
  profile->callee_cycles =
      profile->callee_seconds * context->module->profile->machine.hertz / profile->trips.iterations;
}

void lc_add_source_cost(const struct lc_function_context *context,
                        struct lc_source_loop_result *result) {
  LC_SCRATCH(scratch);
  choose_trip_count(context, result);
  bool has_iterations =
      result->loops.count || (result->fate == LC_FATE_UNROLLED && result->trip_count);
  if (!has_iterations || !can_run(result))
    return;
  struct lc_cost_query query = lc_cost_query_of(result, context->function, &scratch);
  struct lc_source_cost cost = lc_cost_source_loop(context->cost, &query, &scratch);
  result->cycles_per_iteration = cost.cycles;
  result->entries_wait = cost.entries_wait;
  result->loads_wait = cost.loads_wait;
  result->insns_per_iteration = insns_in(&cost);
  result->account = lc_account_for(context->cost, &query, &cost, context->module->working_set);
  if (result->profile.callee_seconds > 0 && !isnan(result->account.cycles))
    add_library_calls(context, query, result);
}

void lc_add_accounts_by_level(const struct lc_function_context *context,
                              struct lc_source_loop_result *result) {
  if (isnan(result->cycles_per_iteration) || !result->loops.count)
    return;
  LC_SCRATCH(scratch);
  struct lc_cost_query query = lc_cost_query_of(result, context->function, &scratch);
  struct lc_source_cost cost = lc_cost_source_loop(context->cost, &query, &scratch);
  result->by_level = LC_NEW(context->results, struct lc_account, LC_LEVEL_COUNT);
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++) {
    double working_set = lc_working_set_in(context->module->cpu, level);
    result->by_level[level] = lc_no_account;
    if (working_set > 0)
      result->by_level[level] = lc_account_for(context->cost, &query, &cost, working_set);
  }
}

void lc_add_iteration_work(const struct lc_function_context *context,
                           struct lc_source_loop_result *result) {
  if (isnan(result->cycles_per_iteration) || !result->loops.count)
    return;
  LC_SCRATCH(scratch);
  const struct lc_module *module = context->module;
  struct lc_cost_query query = lc_cost_query_of(result, context->function, &scratch);
  struct lc_source_cost cost = lc_cost_source_loop(context->cost, &query, &scratch);
  result->work = LC_NEW(context->results, struct lc_iteration_work, 1);
  LC_EACH (weighted, cost.traces) {
    struct lc_metrics metrics = lc_metrics_of(weighted->trace, module->cpu);
    lc_iteration_work_add(result->work, &metrics, weighted->runs);
  }
  if (isnan(result->account.cycles))
    return;
  struct lc_loop_nests nests =
      lc_loop_nests_of(context->cost, &query, &cost, module->working_set, &scratch);
  struct lc_demands demands = lc_demands_of(context->cost, &query, &cost, &nests, &scratch);
  result->work->transfers = lc_transfer_time_of(module->cpu, &demands);
}

void lc_add_comparable(const struct lc_function_context *context,
                       struct lc_source_loop_result *result) {
  LC_SCRATCH(scratch);
  struct lc_cost_query query = lc_cost_query_of(result, context->function, &scratch);
  query.options = LC_COMPARED_COST;
  struct lc_source_cost cost = lc_cost_source_loop(context->cost, &query, &scratch);
  result->comparable = LC_NEW(context->results, struct lc_comparable, 1);
  *result->comparable =
      (struct lc_comparable){lc_cost_summarize(context->cost, &query, &cost,
                                               context->module->working_set, context->results),
                             lc_source_work_of(context->match, query.instance)};
}

// The first multiple of the main loop's factor at which it beats the scalar loop behind it.
static uint64_t find_break_even(struct lc_model *model, const struct lc_entry_plan *plan,
                                const struct lc_binary_loop *main, struct lc_arena *arena) {
  uint32_t scalar_factor = 0;
  LC_EACH (entry_loop, plan->entry_loops)
    if (!entry_loop->is_main && !plan->match->binary_loops[entry_loop->loop].shape.is_packed)
      scalar_factor = LC_MAX(scalar_factor, entry_loop->factor);
  if (!scalar_factor || scalar_factor >= main->shape.factor)
    return 0;
  struct lc_entry_plan scalar = lc_entry_plan_narrowed(plan, scalar_factor, arena);
  for (uint64_t multiple = 1; multiple <= LARGEST_SHOWN_MULTIPLE; multiple += (multiple + 3) / 4) {
    uint64_t trips = multiple * main->shape.factor;
    if (lc_entry_cost(model, plan, trips).cycles < lc_entry_cost(model, &scalar, trips).cycles)
      return trips;
  }
  return LC_NEVER;
}

void lc_add_cost_by_trip_count(const struct lc_function_context *context,
                               struct lc_source_loop_result *result) {
  const struct lc_match *match = context->match;
  const struct lc_binary_loop *main =
      lc_instance_main(match, match->instances.items[result->instance_index]);
  if (!main || result->has_constant_trip_count || isnan(result->cycles_per_iteration))
    return;
  LC_SCRATCH(scratch);
  struct lc_entry_plan plan =
      lc_entry_plan_of(match, main, context->function->loop_cost, context->cost->profile, &scratch);
  // The worst cases are just short of a full iteration of the main loop.
  uint64_t factor = LC_MAX(main->shape.factor, 4);
  uint64_t counts[] = {1,
                       factor / 2,
                       factor - 1,
                       factor,
                       2 * factor - 1,
                       2 * factor,
                       8 * factor,
                       LARGEST_SHOWN_MULTIPLE * factor,
                       result->trip_count};
  qsort(counts, LC_COUNT_OF(counts), sizeof *counts, lc_compare_uint64);
  for (size_t at = 0; at < LC_COUNT_OF(counts); at++) {
    if (!counts[at] || (at && counts[at] == counts[at - 1]))
      continue;
    struct lc_entry_cost run = lc_entry_cost(context->cost->model, &plan, counts[at]);
    if (!isnan(run.cycles))
      LC_PUSH(context->results, &result->by_trip_count, run);
  }
  result->break_even = find_break_even(context->cost->model, &plan, main, &scratch);
}
