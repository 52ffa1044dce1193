#include "analysis/function.h"

#include "analysis/cost.h"
#include "analysis/profiled.h"
#include "analysis/source_loop.h"
#include "cpu/demangle.h"

#include <math.h>

struct study {
  const struct lc_thread_context *thread;
  const struct lc_function_request *request;
  struct lc_decoded_function *function;
  const struct lc_match *match;
  const char *name;
  struct lc_loop_result **loops; // for each of the function's loops; NULL if it is not wanted
};

void lc_ranges_extend(struct lc_ranges *ranges, const struct lc_image *image,
                      const struct lc_insn *insn, struct lc_arena *arena) {
  uint64_t start = lc_image_shown_address(image, insn->address);
  if (!ranges->count || LC_LAST(*ranges).end != start)
    LC_PUSH(arena, ranges, {start, start});
  LC_LAST(*ranges).end += insn->brief.length;
}

static bool is_listed(const struct lc_indices *indices, uint32_t index) {
  LC_EACH (listed, *indices)
    if (*listed == index)
      return true;
  return false;
}

static void describe_structure(const struct study *study, uint32_t index,
                               struct lc_loop_result *result) {
  const struct lc_module *module = study->thread->module;
  const struct lc_cfg *cfg = study->match->code->cfg;
  const struct lc_loop *loop = &cfg->loops.items[index];
  const uint32_t *ids = module->loop_index.loop_ids[study->request->function].items;
  *result = (struct lc_loop_result){
      .id = ids[index],
      .parent = loop->parent == LC_NO_INDEX ? LC_NO_ID : ids[loop->parent],
      .depth = loop->depth,
      .is_innermost = loop->children.count == 0,
      .is_irreducible = loop->is_irreducible,
      .function = study->name,
      .member = cfg->function->member,
      .header = lc_image_shown_address(module->image, cfg->blocks.items[loop->header].range.start),
      .ranges = lc_cfg_loop_ranges(cfg, index, study->thread->results)};
  LC_EACH (range, result->ranges) {
    uint64_t start = lc_image_shown_address(module->image, range->start);
    *range = (struct lc_range){start, start + range->end - range->start};
  }
}

static void describe_loop(struct study *study, uint32_t index, struct lc_result *found) {
  const struct lc_thread_context *thread = study->thread;
  const struct lc_binary_loop *binary_loop = &study->match->binary_loops[index];
  struct lc_loop_result *loop = LC_NEW(thread->results, struct lc_loop_result, 1);
  describe_structure(study, index, loop);
  loop->roles = binary_loop->roles;
  loop->shape = binary_loop->shape;
  LC_EACH (check, binary_loop->checks)
    LC_PUSH(thread->results, &loop->checks,
            {check->kind, lc_image_shown_address(thread->module->image, check->branch->address)});
  loop->confidence = loop->match_confidence = binary_loop->confidence;

  if (study->request->detail_level != LC_DETAIL_LEVEL_MATCH) {
    const struct lc_loop_cost *loop_cost =
        lc_function_loop_cost(thread->cost, study->function, index);
    loop->cost = lc_cost_result_of(thread, loop_cost, binary_loop);
    if (lc_cost_is_partial(&loop->cost))
      loop->confidence = LC_MIN(loop->confidence, LC_CONFIDENCE_MEDIUM);
    if (thread->module->profile)
      loop->profile = lc_profile_of_loop(thread, &loop_cost->activity);
  }
  study->loops[index] = loop;
  LC_PUSH(thread->results, &found->loops, loop);
}

static void describe_instance(struct study *study, uint32_t index, struct lc_result *found) {
  const struct lc_thread_context *thread = study->thread;
  const struct lc_instance *instance = study->match->instances.items[index];
  struct lc_source_loop_result *source_loop =
      lc_describe_instance(thread, study->match, instance, study->request->function);
  source_loop->function = study->name ? study->name : source_loop->written_in;
  source_loop->instance_index = index;
  LC_EACH (loop, instance->loops) {
    describe_loop(study, *loop, found);
    study->loops[*loop]->source_loop = source_loop;
    LC_PUSH(thread->results, &source_loop->loops, study->loops[*loop]);
  }
  lc_judge_pragmas(source_loop, instance->source, thread->results);
  if (study->request->detail_level != LC_DETAIL_LEVEL_MATCH && thread->module->profile)
    source_loop->profile = lc_profile_of_instance(thread, study->match, instance, source_loop);
  if (study->request->detail_level != LC_DETAIL_LEVEL_MATCH)
    lc_add_source_cost(thread, study->function, source_loop);
  if (study->request->detail_level == LC_DETAIL_LEVEL_SAVED)
    lc_add_comparable(thread, study->function, source_loop);
  if (study->request->detail_level == LC_DETAIL_LEVEL_DETAIL)
    lc_add_cost_by_trip_count(thread, study->function, source_loop);
  LC_PUSH(thread->results, &found->source_loops, source_loop);
}

static struct lc_advice_input input_of(const struct study *study, uint32_t index) {
  const struct lc_module *module = study->thread->module;
  const struct lc_source_loop_result *source_loop = study->loops[index]->source_loop;
  const struct lc_source_loop_profile *profile = source_loop ? &source_loop->profile : NULL;
  return (struct lc_advice_input){
      .cpu = module->cpu,
      .model = study->thread->cost->model,
      .decoder = study->thread->cost->decoder,
      .match = study->match,
      .binary_loop = &study->match->binary_loops[index],
      .loop_cost = study->function->loop_cost,
      .trip_count = source_loop ? source_loop->trip_count : 0,
      .trips = profile && !module->trip_count ? &profile->trips : NULL,
      .fallback_share =
          profile && profile->seconds > 0 ? profile->fallback_seconds / profile->seconds : NAN,
      .debug = lc_image_debug(module->image),
      .catalog = module->catalog};
}

static void add_detail(const struct study *study, uint32_t index) {
  const struct lc_thread_context *thread = study->thread;
  struct lc_loop_result *loop = study->loops[index];
  const struct lc_binary_loop *binary_loop = &study->match->binary_loops[index];
  loop->detail =
      lc_detail_of(thread, study->match, binary_loop, &study->function->loop_cost[index]);
  struct lc_advice_input input = input_of(study, index);
  loop->detail->issues = lc_issues_of(&input, thread->results);
  if (!isnan(loop->cost.cycles))
    loop->detail->findings = lc_advise(&input, thread->results);
}

static void describe_all(struct study *study, struct lc_result *found) {
  const struct lc_function_request *request = study->request;
  const struct lc_indices *ids = &study->thread->module->loop_index.loop_ids[request->function];
  bool in_detail = request->detail_level == LC_DETAIL_LEVEL_DETAIL;
  for (uint32_t index = 0; index < study->match->instances.count; index++)
    if (!in_detail || is_listed(&request->instances, index))
      describe_instance(study, index, found);
  for (uint32_t index = 0; index < ids->count; index++) {
    if (!study->loops[index] && (!in_detail || is_listed(&request->loop_ids, ids->items[index])))
      describe_loop(study, index, found);
    if (study->loops[index] && in_detail)
      add_detail(study, index);
  }
}

// A function with no binary loop matters only for source loops that vanished in it.
static bool is_worth_decoding(const struct lc_module *module, uint32_t function) {
  if (module->loop_index.loop_ids[function].count)
    return true;
  const struct lc_unit *unit = lc_module_unit_of(module, function);
  return unit && lc_catalog_unit(module->catalog, unit);
}

static void doubt_folded_lines(struct lc_match *match) {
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
  struct study study = {.thread = thread,
                        .request = request,
                        .function = function,
                        .match = &function->match,
                        .name = symbol ? lc_demangle(symbol, thread->results) : NULL,
                        .loops = LC_NEW(&scratch, struct lc_loop_result *, cfg->loops.count)};
  if (cfg->loops.count && lc_debug_is_folded(lc_image_debug(module->image), cfg->function))
    doubt_folded_lines(&function->match);
  describe_all(&study, found);
}
