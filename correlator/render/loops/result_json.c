#include "render/loops/result_json.h"

#include "analysis/mix.h"
#include "render/loops/comparable_json.h"
#include "render/loops/profile_output.h"
#include "render/loops/wording.h"

#include <math.h>

json_t *lc_json_ranges(const struct lc_ranges *ranges) {
  json_t *array = json_array();
  LC_EACH (range, *ranges)
    json_array_append_new(
        array, json_pack("[oo]", lc_json_address(range->start), lc_json_address(range->end)));
  return array;
}

json_t *lc_json_strings(const struct lc_strings *strings) {
  json_t *array = json_array();
  LC_EACH (string, *strings)
    json_array_append_new(array, lc_json_text(*string));
  return array;
}

static json_t *json_roles(unsigned roles) {
  json_t *array = json_array();
  for (; roles; roles &= roles - 1)
    json_array_append_new(array, json_string(lc_role_name(roles & -roles)));
  return array;
}

static json_t *json_transformations(unsigned flags) {
  json_t *array = json_array();
  for (; flags; flags &= flags - 1)
    json_array_append_new(array, json_string(lc_transformation_name(flags & -flags)));
  return array;
}

static json_t *json_checks(const struct lc_loop_result *loop) {
  json_t *array = json_array();
  LC_EACH (check, loop->checks)
    json_array_append_new(array, json_pack("{ss so}", "kind", lc_check_name(check->kind), "address",
                                           lc_json_address(check->address)));
  return array;
}

static void set(json_t *object, const char *key, json_t *value) {
  json_object_set_new_nocheck(object, key, value);
}

// Most figures of most loops are 0, and those are left out.
static json_t *json_mix(const struct lc_mix *mix) {
  json_t *object = json_object();
  for (const struct lc_mix_key *key = lc_mix_keys; key->name; key++)
    if (lc_mix_figure(mix, key) > 0)
      set(object, key->name, lc_json_number(lc_mix_figure(mix, key)));
  return object;
}

static void add_cost(json_t *object, const struct lc_cost_result *cost) {
  LC_SCRATCH(scratch);
  struct lc_strings unmodelled = lc_wording_unmodelled(cost, &scratch);
  bool is_known = !isnan(cost->cycles);
  set(object, "cycles", lc_json_number(cost->cycles));
  set(object, "cycles_range",
      is_known
          ? json_pack("[oo]", lc_json_number(cost->min_cycles), lc_json_number(cost->max_cycles))
          : json_null());
  set(object, "bottleneck", lc_json_text(is_known ? lc_bottleneck_name(cost->bottleneck) : NULL));
  set(object, "limited_by", lc_json_text(cost->limit));
  set(object, "path_count", lc_json_count(cost->paths_are_sample ? 0 : cost->path_count));
  set(object, "unmodelled", lc_json_strings(&unmodelled));
  set(object, "mix", is_known ? json_mix(&cost->mix) : json_null());
}

json_t *lc_json_loop(const struct lc_module *module, const struct lc_loop_result *loop) {
  json_t *object = json_object();
  set(object, "id", json_integer(loop->id));
  set(object, "module", lc_json_text(module->path));
  if (loop->member)
    set(object, "member", lc_json_text(loop->member));
  set(object, "function", lc_json_text(loop->function));
  set(object, "header", lc_json_address(loop->header));
  set(object, "ranges", lc_json_ranges(&loop->ranges));
  set(object, "depth", json_integer(loop->depth));
  set(object, "parent", loop->parent == LC_NO_ID ? json_null() : json_integer(loop->parent));
  set(object, "innermost", json_boolean(loop->is_innermost));
  set(object, "irreducible", json_boolean(loop->is_irreducible));
  set(object, "source", loop->source_loop ? lc_json_position(loop->source_loop->at) : json_null());
  set(object, "roles", json_roles(loop->roles));
  set(object, "checks", json_checks(loop));
  set(object, "factor", lc_json_count(loop->shape.factor));
  set(object, "vector_width", lc_json_count(loop->shape.vector_width));
  set(object, "interleave", lc_json_count(loop->shape.interleave));
  set(object, "unroll", lc_json_count(loop->shape.unroll));
  set(object, "packed", json_boolean(loop->shape.is_packed));
  set(object, "confidence", json_string(lc_confidence_name(loop->confidence)));
  set(object, "match_confidence", json_string(lc_confidence_name(loop->match_confidence)));
  add_cost(object, &loop->cost);
  if (loop->profile.is_present)
    json_object_update_new(object, lc_json_loop_profile(loop));
  if (loop->detail)
    lc_json_add_detail(object, module, loop);
  return object;
}

static json_t *json_inlined_at(const struct lc_source_loop_result *source_loop) {
  json_t *array = json_array();
  LC_EACH (call, source_loop->inlined_at)
    json_array_append_new(array, json_pack("{so so so so}", "file", lc_json_text(call->at.file),
                                           "line", lc_json_count(call->at.line), "column",
                                           lc_json_count(call->at.column), "callee",
                                           lc_json_text(call->callee)));
  return array;
}

static json_t *json_remainders(const struct lc_source_loop_result *source_loop) {
  json_t *array = json_array();
  LC_EACH (remainder, source_loop->remainders)
    json_array_append_new(array, json_pack("{ss ss sI so so}", "kind",
                                           remainder->is_masked ? "masked" : "straight-line",
                                           "role", lc_role_name(remainder->role), "loop_id",
                                           (json_int_t)remainder->loop_id, "max_iterations",
                                           lc_json_count(remainder->max_iterations), "ranges",
                                           lc_json_ranges(&remainder->ranges)));
  return array;
}

static json_t *json_pragmas(const struct lc_source_loop_result *source_loop) {
  json_t *array = json_array();
  LC_EACH (judged, source_loop->pragmas)
    json_array_append_new(array, json_pack("{so so so}", "text", lc_json_text(judged->pragma.text),
                                           "line", lc_json_count(judged->pragma.line), "honored",
                                           judged->honored == LC_UNKNOWN
                                               ? json_null()
                                               : json_boolean(judged->honored == LC_YES)));
  return array;
}

static json_t *json_decisions(const struct lc_decisions *decisions) {
  json_t *array = json_array();
  LC_EACH (decision, *decisions)
    json_array_append_new(
        array, json_pack("{so so so so sb}", "pass", lc_json_text(decision->pass), "name",
                         lc_json_text(decision->name), "message", lc_json_text(decision->message),
                         "line", lc_json_count(decision->at.line), "applied", decision->applied));
  return array;
}

static void add_by_trip_count(json_t *object, const struct lc_source_loop_result *source_loop) {
  json_t *array = json_array();
  LC_EACH (run, source_loop->by_trip_count)
    json_array_append_new(array, json_pack("{sI so sI}", "trip_count", (json_int_t)run->trip_count,
                                           "cycles", lc_json_number(run->cycles), "in_main",
                                           (json_int_t)run->main_trips));
  set(object, "by_trip_count", array);
  set(object, "break_even", lc_json_count(source_loop->break_even));
}

json_t *lc_json_source_loop(const struct lc_source_loop_result *source_loop) {
  json_t *object = json_object(), *ids = json_array();
  LC_EACH (loop, source_loop->loops)
    json_array_append_new(ids, json_integer((*loop)->id));
  LC_EACH (id, source_loop->host_loop_ids)
    json_array_append_new(ids, json_integer(*id));
  set(object, "source", lc_json_position(source_loop->at));
  set(object, "known_by", json_string(source_loop->is_statement ? "statement" : "line-table"));
  set(object, "text", lc_json_text(source_loop->text));
  set(object, "function", lc_json_text(source_loop->function));
  set(object, "inlined_at", json_inlined_at(source_loop));
  set(object, "fate", json_string(lc_fate_name(source_loop->fate)));
  set(object, "library_call", lc_json_text(source_loop->library_call));
  set(object, "loop_ids", ids);
  set(object, "merged_into", lc_json_position(source_loop->host));
  set(object, "multi_versioned", json_boolean(source_loop->is_multi_versioned));
  set(object, "transformations", json_transformations(source_loop->transformations));
  set(object, "remainders", json_remainders(source_loop));
  set(object, "cycles_per_source_iteration", lc_json_number(source_loop->cycles_per_iteration));
  set(object, "modelled_trip_count", lc_json_count(source_loop->trip_count));
  set(object, "constant_trip_count", json_boolean(source_loop->has_constant_trip_count));
  if (source_loop->by_trip_count.count)
    add_by_trip_count(object, source_loop);
  if (source_loop->profile.is_present)
    json_object_update_new(object, lc_json_source_loop_profile(&source_loop->profile));
  set(object, "pragmas", json_pragmas(source_loop));
  set(object, "decisions", json_decisions(&source_loop->decisions));
  return object;
}

json_t *lc_json_result(const struct lc_result *result) {
  json_t *source_loops = json_array(), *loops = json_array();
  LC_EACH (source_loop, result->source_loops)
    json_array_append_new(source_loops, lc_json_source_loop(*source_loop));
  LC_EACH (loop, result->loops)
    json_array_append_new(loops, lc_json_loop(result->module, *loop));
  const struct lc_cpu *cpu = result->module->cpu;
  return json_pack("{so so ss so so so}", "module", lc_json_text(result->module->path), "cpu",
                   lc_json_text(cpu->name), "cpu_model", cpu->has_model_file ? "file" : "llvm",
                   "cpu_model_name", lc_json_text(cpu->model), "source_loops", source_loops,
                   "loops", loops);
}

static json_t *make_source_loop(const void *context, size_t at) {
  const struct lc_result *result = context;
  return lc_json_source_loop(result->source_loops.items[at]);
}

static json_t *make_loop(const void *context, size_t at) {
  const struct lc_result *result = context;
  return lc_json_loop(result->module, result->loops.items[at]);
}

void lc_json_print_result(FILE *file, const struct lc_result *result) {
  const struct lc_json_list lists[] = {
      {"source_loops", result->source_loops.count, make_source_loop, result},
      {"loops", result->loops.count, make_loop, result}};
  lc_json_print_with(file, lc_json_result(&(struct lc_result){.module = result->module}), lists,
                     LC_COUNT_OF(lists));
}

static json_t *make_saved_source_loop(const void *context, size_t at) {
  const struct lc_result *result = context;
  json_t *object = lc_json_source_loop(result->source_loops.items[at]);
  set(object, "comparable", lc_json_comparable(result->source_loops.items[at]));
  return object;
}

void lc_json_print_saved_result(FILE *file, const struct lc_result *result) {
  const struct lc_json_list lists[] = {
      {"source_loops", result->source_loops.count, make_saved_source_loop, result},
      {"loops", result->loops.count, make_loop, result}};
  json_t *head = lc_json_result(&(struct lc_result){.module = result->module});
  set(head, "cpu_model_checksum", json_integer(result->module->cpu->checksum));
  set(head, "version", json_string(LOOPCORR_VERSION));
  lc_json_print_with(file, head, lists, LC_COUNT_OF(lists));
}
