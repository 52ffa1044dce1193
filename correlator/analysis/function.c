// The function is decoded and matched. Then each wanted instance of a source loop is described with
// its binary loops, and after those the wanted binary loops that have no source loop. Detail and
// advice come last, because advice needs the costs of all loops of an instance.
#include "analysis/function.h"

#include "advice/advice.h"
#include "analysis/cost.h"
#include "analysis/detail.h"
#include "analysis/profiled.h"
#include "analysis/source_cost.h"
#include "analysis/source_loop.h"
#include "cpu/demangle.h"

#include <math.h>

struct job {
  const struct lc_thread_context *thread;
  const struct lc_function_request *request;
  struct lc_decoded_function *function;
  const struct lc_match *match;
  const char *name;
  struct lc_result *found;
  struct lc_loop_result **loops; // for each of the function's loops; NULL if it is not wanted
};

static bool is_listed(const struct lc_indices *indices, uint32_t index) {
  LC_EACH (listed, *indices)
    if (*listed == index)
      return true;
  return false;
}

static void describe_structure(const struct job *job, uint32_t index,
                               struct lc_loop_result *result) {
  const struct lc_module *module = job->thread->module;
  const struct lc_cfg *cfg = job->match->code->cfg;
  const struct lc_loop *loop = &cfg->loops.items[index];
  const uint32_t *ids = module->loop_index.loop_ids[job->request->function].items;
  *result = (struct lc_loop_result){
      .id = ids[index],
      .parent = loop->parent == LC_NO_INDEX ? LC_NO_ID : ids[loop->parent],
      .depth = loop->depth,
      .is_innermost = loop->children.count == 0,
      .is_irreducible = loop->is_irreducible,
      .function = job->name,
      .member = cfg->function->member,
      .header = lc_image_shown_address(module->image, cfg->blocks.items[loop->header].range.start),
      .ranges = lc_cfg_loop_ranges(cfg, index, job->thread->results)};
  LC_EACH (range, result->ranges) {
    uint64_t start = lc_image_shown_address(module->image, range->start);
    *range = (struct lc_range){start, start + range->end - range->start};
  }
}

static void describe_loop(struct job *job, uint32_t index) {
  const struct lc_thread_context *thread = job->thread;
  const struct lc_binary_loop *binary_loop = &job->match->binary_loops[index];
  struct lc_loop_result *loop = LC_NEW(thread->results, struct lc_loop_result, 1);
  describe_structure(job, index, loop);
  loop->roles = binary_loop->roles;
  loop->shape = binary_loop->shape;
  LC_EACH (check, binary_loop->checks)
    LC_PUSH(thread->results, &loop->checks,
            {check->kind, lc_image_shown_address(thread->module->image, check->branch->address)});
  loop->confidence = loop->match_confidence = binary_loop->confidence;

  if (job->request->detail_level != LC_DETAIL_LEVEL_MATCH) {
    const struct lc_loop_cost *loop_cost =
        lc_function_loop_cost(thread->cost, job->function, index);
    loop->cost = lc_cost_result_of(thread, loop_cost, binary_loop);
    if (lc_cost_is_partial(&loop->cost))
      loop->confidence = LC_MIN(loop->confidence, LC_CONFIDENCE_MEDIUM);
    if (thread->module->profile)
      loop->profile = lc_profile_of_loop(thread, &loop_cost->activity);
  }
  job->loops[index] = loop;
  LC_PUSH(thread->results, &job->found->loops, loop);
}

static void describe_instance(struct job *job, uint32_t index) {
  const struct lc_thread_context *thread = job->thread;
  const struct lc_instance *instance = job->match->instances.items[index];
  struct lc_source_loop_result *source_loop =
      lc_describe_instance(thread, job->match, instance, job->request->function);
  source_loop->function = job->name ? job->name : source_loop->written_in;
  source_loop->instance_index = index;
  LC_EACH (loop, instance->loops) {
    describe_loop(job, *loop);
    job->loops[*loop]->source_loop = source_loop;
    LC_PUSH(thread->results, &source_loop->loops, job->loops[*loop]);
  }
  lc_add_pragmas(source_loop, instance->source, thread->results);
  LC_PUSH(thread->results, &job->found->source_loops, source_loop);
  enum lc_detail_level level = job->request->detail_level;
  if (level == LC_DETAIL_LEVEL_MATCH)
    return;
  if (thread->module->profile)
    source_loop->profile = lc_profile_of_instance(thread, job->match, instance, source_loop);
  lc_add_source_cost(thread, job->function, source_loop);
  if (level == LC_DETAIL_LEVEL_SAVED)
    lc_add_comparable(thread, job->function, source_loop);
  if (level == LC_DETAIL_LEVEL_DETAIL)
    lc_add_cost_by_trip_count(thread, job->function, source_loop);
}

static void add_detail(const struct job *job, uint32_t index) {
  LC_SCRATCH(scratch);
  const struct lc_thread_context *thread = job->thread;
  struct lc_loop_result *loop = job->loops[index];
  const struct lc_binary_loop *binary_loop = &job->match->binary_loops[index];
  const struct lc_loop_cost *loop_cost = &job->function->loop_cost[index];
  loop->detail = lc_detail_of(thread, job->match, binary_loop, loop_cost);
  loop->detail->issues = lc_issues_of(thread->module->cpu, binary_loop, loop_cost,
                                      loop->is_innermost, thread->results);
  struct lc_advice_input input = {thread->cost, job->function, binary_loop, .fallback_share = NAN};
  const struct lc_source_loop_result *source_loop = loop->source_loop;
  if (source_loop) {
    input.trip_count = source_loop->trip_count;
    input.trips = lc_cost_query_of(source_loop, job->function, &scratch).trips;
    input.fallback_share = source_loop->profile.fallback_seconds / source_loop->profile.seconds;
  }
  if (!isnan(loop->cost.cycles))
    loop->detail->findings = lc_advise(&input, thread->results);
}

static void describe_all(struct job *job) {
  const struct lc_function_request *request = job->request;
  const struct lc_indices *ids = &job->thread->module->loop_index.loop_ids[request->function];
  bool in_detail = request->detail_level == LC_DETAIL_LEVEL_DETAIL;
  for (uint32_t index = 0; index < job->match->instances.count; index++)
    if (!in_detail || is_listed(&request->instances, index))
      describe_instance(job, index);
  for (uint32_t index = 0; index < ids->count; index++) {
    if (!job->loops[index] && (!in_detail || is_listed(&request->loop_ids, ids->items[index])))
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

void lc_analyse_function(const struct lc_thread_context *thread,
                         const struct lc_function_request *request, struct lc_result *found) {
  const struct lc_module *module = thread->module;
  if (!is_worth_decoding(module, request->function))
    return;
  LC_SCRATCH(scratch);
  struct lc_decoded_function *function =
      lc_function_decode(thread->cost, request->function, &scratch);
  const struct lc_cfg *cfg = &function->cfg;
  const char *symbol = cfg->function->symbol;
  struct job job = {.thread = thread,
                    .request = request,
                    .function = function,
                    .match = &function->match,
                    .found = found,
                    .name = symbol ? lc_demangle(symbol, thread->results) : NULL,
                    .loops = LC_NEW(&scratch, struct lc_loop_result *, cfg->loops.count)};
  if (cfg->loops.count && lc_debug_is_folded(lc_image_debug(module->image), cfg->function))
    distrust_folded_lines(&function->match);
  describe_all(&job);
}
