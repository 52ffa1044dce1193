// The function is decoded and matched. Then each wanted instance of a source loop is described with
// its binary loops, and after those the wanted binary loops that have no source loop. Detail and
// advice come last, because advice needs the costs of all loops of an instance.
#include "analysis/function.h"

#include "advice/advice.h"
#include "analysis/cost.h"
#include "analysis/detail.h"
#include "analysis/joint_time.h"
#include "analysis/profiled.h"
#include "analysis/source_cost.h"
#include "analysis/source_loop.h"
#include "base/indices.h"
#include "base/text.h"
#include "cpu/demangle.h"

#include <math.h>

struct job {
  const struct lc_function_context *context;
  const struct lc_function_request *request;
  const char *name;
  struct lc_result *found;
  struct lc_loop_result **loops; // for each of the function's loops; NULL if it is not wanted
  struct lc_source_loop_result **source_loops; // likewise, for each instance
};

static void describe_loop(struct job *job, uint32_t index) {
  const struct lc_function_context *context = job->context;
  const struct lc_binary_loop *binary_loop = &context->match->binary_loops[index];
  const struct lc_image *image = context->module->image;
  const struct lc_cfg *cfg = &context->function->cfg;
  const struct lc_loop *node = &cfg->loops.items[index];
  const uint32_t *ids = context->module->loop_index.loop_ids[context->index].items;
  struct lc_loop_result *loop = LC_NEW(context->results, struct lc_loop_result, 1);
  *loop = (struct lc_loop_result){
      .id = ids[index],
      .parent = node->parent == LC_NO_INDEX ? LC_NO_ID : ids[node->parent],
      .depth = node->depth,
      .is_innermost = node->children.count == 0,
      .is_irreducible = node->is_irreducible,
      .function = job->name,
      .member = cfg->function->member,
      .header = lc_image_shown_address(image, cfg->blocks.items[node->header].range.start),
      .ranges = lc_cfg_loop_ranges(cfg, index, context->results),
      .roles = binary_loop->roles,
      .shape = binary_loop->shape};
  LC_EACH (range, loop->ranges) {
    *range = (struct lc_range){lc_image_shown_address(image, range->start),
                               lc_image_shown_address(image, range->end - 1) + 1};
  }
  LC_EACH (check, binary_loop->checks)
    LC_PUSH(context->results, &loop->checks,
            {check->kind, lc_image_shown_address(image, check->branch->address)});
  loop->confidence = loop->match_confidence = binary_loop->confidence;

  if (job->request->detail_level != LC_DETAIL_LEVEL_MATCH) {
    loop->cost = lc_cost_result_of(context, index);
    if (lc_cost_is_partial(&loop->cost))
      loop->confidence = LC_MIN(loop->confidence, LC_CONFIDENCE_MEDIUM);
    if (context->module->profile)
      loop->profile = lc_profile_of_loop(context, &context->function->loop_cost[index].activity);
  }
  job->loops[index] = loop;
  LC_PUSH(context->results, &job->found->loops, loop);
}

static void describe_instance(struct job *job, uint32_t index) {
  const struct lc_function_context *context = job->context;
  const struct lc_instance *instance = context->match->instances.items[index];
  struct lc_source_loop_result *source_loop = lc_describe_instance(context, instance);
  source_loop->function = job->name ? job->name : source_loop->written_in;
  source_loop->instance_index = index;
  job->source_loops[index] = source_loop;
  LC_EACH (loop, instance->loops) {
    describe_loop(job, *loop);
    job->loops[*loop]->source_loop = source_loop;
    LC_PUSH(context->results, &source_loop->loops, job->loops[*loop]);
  }
  lc_add_pragmas(source_loop, instance->source, context->results);
  LC_PUSH(context->results, &job->found->source_loops, source_loop);
  enum lc_detail_level level = job->request->detail_level;
  if (level == LC_DETAIL_LEVEL_MATCH)
    return;
  if (context->module->profile)
    source_loop->profile = lc_profile_of_instance(context, source_loop);
  lc_add_source_cost(context, source_loop);
  if (level == LC_DETAIL_LEVEL_SAVED)
    lc_add_comparable(context, source_loop);
  if (level == LC_DETAIL_LEVEL_DETAIL) {
    lc_add_cost_by_trip_count(context, source_loop);
    lc_add_accounts_by_level(context, source_loop);
    lc_add_iteration_work(context, source_loop);
  }
}

// What calls and another hardware thread add grows and shrinks with the loop's own work.
static double cycles_on_own_core(const struct lc_source_loop_result *source_loop) {
  const struct lc_account *account = &source_loop->account;
  double measured = lc_cycles_to_account_for(&source_loop->profile, account);
  double in_run = lc_account_in_run(account);
  return in_run > account->cycles ? measured * account->cycles / in_run : measured;
}

static void add_detail(const struct job *job, uint32_t index) {
  LC_SCRATCH(scratch);
  const struct lc_function_context *context = job->context;
  struct lc_loop_result *loop = job->loops[index];
  const struct lc_binary_loop *binary_loop = &context->match->binary_loops[index];
  const struct lc_loop_cost *loop_cost = &context->function->loop_cost[index];
  loop->detail = lc_detail_of(context, index);
  loop->detail->issues = lc_issues_of(context->module->cpu, binary_loop, loop_cost,
                                      loop->is_innermost, context->results);
  struct lc_advice_input input = {
      context->cost,         {context->function, .trips = lc_unknown_trips},
      binary_loop,           .working_set = context->module->working_set,
      .fallback_share = NAN, .measured_cycles = NAN};
  const struct lc_source_loop_result *source_loop = loop->source_loop;
  if (source_loop) {
    const struct lc_source_loop_profile *profile = &source_loop->profile;
    input.query = lc_cost_query_of(source_loop, context->function, &scratch);
    input.trip_count = source_loop->trip_count;
    input.has_huge_pages = profile->is_present && context->module->profile->huge_page_share > 0.5;
    input.fallback_share = profile->fallback_seconds / profile->seconds;
    if (profile->is_present && context->cost->models_profiled_cpu)
      input.measured_cycles = cycles_on_own_core(source_loop);
  }
  if (!isnan(loop->cost.cycles))
    loop->detail->findings = lc_advise(&input, context->results);
}

static uint32_t outermost_of(const struct lc_match *match, uint32_t instance) {
  uint32_t around = lc_instance_around(match, instance);
  return around == LC_NO_INDEX ? instance : outermost_of(match, around);
}

// A joint time needs the other loops of a wanted loop's nest too. Those stay out of the result.
static void add_joint_times(const struct job *job, struct lc_arena *arena) {
  const struct lc_match *match = job->context->match;
  size_t count = match->instances.count;
  bool *is_nest_wanted = LC_NEW(arena, bool, count);
  for (uint32_t at = 0; at < count; at++)
    if (job->source_loops[at] && job->source_loops[at]->profile.trips.iterations > 0)
      is_nest_wanted[outermost_of(match, at)] = true;
  struct job others = *job;
  others.request = &(struct lc_function_request){.detail_level = LC_DETAIL_LEVEL_SUMMARY};
  others.found = LC_NEW(arena, struct lc_result, 1);
  others.loops = LC_NEW(arena, struct lc_loop_result *, match->code->cfg->loops.count);
  for (uint32_t at = 0; at < count; at++)
    if (!job->source_loops[at] && is_nest_wanted[outermost_of(match, at)])
      describe_instance(&others, at);
  lc_add_joint_times(match, job->source_loops, job->context->module->cpu);
}

static bool is_requested(const struct job *job, uint32_t instance) {
  const struct lc_function_request *request = job->request;
  const uint32_t *ids = job->context->module->loop_index.loop_ids[request->function].items;
  LC_EACH (loop, job->context->match->instances.items[instance]->loops)
    if (lc_indices_contain(&request->loop_ids, ids[*loop]))
      return true;
  return lc_indices_contain(&request->instances, instance);
}

static void describe_all(struct job *job, struct lc_arena *arena) {
  const struct lc_function_request *request = job->request;
  const struct lc_indices *ids = &job->context->module->loop_index.loop_ids[request->function];
  bool in_detail = request->detail_level == LC_DETAIL_LEVEL_DETAIL;
  for (uint32_t index = 0; index < job->context->match->instances.count; index++)
    if (!in_detail || is_requested(job, index))
      describe_instance(job, index);
  if (job->context->module->profile && request->detail_level != LC_DETAIL_LEVEL_MATCH)
    add_joint_times(job, arena);
  for (uint32_t index = 0; index < ids->count; index++) {
    if (!job->loops[index] &&
        (!in_detail || lc_indices_contain(&request->loop_ids, ids->items[index])))
      describe_loop(job, index);
    if (job->loops[index] && in_detail)
      add_detail(job, index);
  }
}

// A function with no binary loop matters only for source loops that vanished in it.
static bool is_worth_decoding(const struct lc_module *module, uint32_t function) {
  if (module->loop_index.loop_ids[function].count)
    return true;
  const struct lc_unit *unit = lc_module_unit_of(module, function);
  return unit && lc_catalog_unit(module->catalog, unit);
}

static void distrust_folded_lines(struct lc_match *match) {
  for (size_t loop = 0; loop < match->code->cfg->loops.count; loop++) {
    match->binary_loops[loop].confidence = LC_CONFIDENCE_LOW;
    LC_PUSH(match->arena, &match->binary_loops[loop].evidence,
            "source: the linker folded identical functions into this one, and these are the "
            "lines of just one of them");
  }
}

void lc_analyse_function(struct lc_function_context *context,
                         const struct lc_function_request *request, struct lc_result *found) {
  const struct lc_module *module = context->module;
  if (!is_worth_decoding(module, request->function))
    return;
  LC_SCRATCH(scratch);
  context->cost->skips_insn_ports = request->detail_level != LC_DETAIL_LEVEL_DETAIL;
  context->index = request->function;
  context->function = lc_function_decode(context->cost, request->function, &scratch);
  context->match = &context->function->match;
  const struct lc_cfg *cfg = &context->function->cfg;
  const char *symbol = cfg->function->symbol;
  struct job job = {
      context,
      request,
      symbol ? lc_demangle(symbol, context->results) : NULL,
      found,
      LC_NEW(&scratch, struct lc_loop_result *, cfg->loops.count),
      LC_NEW(&scratch, struct lc_source_loop_result *, context->match->instances.count)};
  if (cfg->loops.count && lc_debug_is_folded(lc_image_debug(module->image), cfg->function))
    distrust_folded_lines(&context->function->match);
  describe_all(&job, &scratch);
}
