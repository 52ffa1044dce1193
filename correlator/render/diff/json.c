// docs/diff.md lists the keys.
#include "render/diff/output.h"
#include "render/loops/result_json.h"

static void set(json_t *object, const char *key, json_t *value) {
  json_object_set_new_nocheck(object, key, value);
}

static json_t *json_experiments(const struct lc_experiments *experiments) {
  json_t *array = json_array();
  LC_EACH (experiment, *experiments)
    json_array_append_new(
        array,
        json_pack("{ss so so sb sb ss sb}", "side", lc_side_name(experiment->side), "flags",
                  lc_json_text(experiment->flags), "pragma", lc_json_text(experiment->pragma),
                  "remedy", experiment->is_remedy, "changes_results", experiment->changes_results,
                  "trait", lc_trait_name(experiment->trait), "rises", experiment->trait_rises));
  return array;
}

static json_t *json_causes(const struct lc_causes *causes) {
  json_t *array = json_array();
  LC_EACH (cause, *causes) {
    json_t *object = json_object();
    set(object, "kind", json_string(cause->name));
    set(object, "evidence", lc_json_text(cause->evidence));
    set(object, "confirmed",
        cause->confirmed == LC_UNKNOWN ? json_null() : json_boolean(cause->confirmed == LC_YES));
    set(object, "proof", lc_json_text(cause->proof));
    set(object, "share", lc_json_number(cause->share));
    set(object, "instructions", lc_json_strings(&cause->instructions));
    set(object, "experiments", json_experiments(&cause->experiments));
    json_array_append_new(array, object);
  }
  return array;
}

static void add_study(json_t *object, const struct lc_pair_side *side) {
  json_t *traits = json_object();
  for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
    set(traits, lc_trait_name(trait), lc_json_number(side->traits.of[trait]));
  set(object, "compared_cycles", lc_json_number(side->cycles));
  set(object, "traits", traits);
  set(object, "hot_path", lc_json_strings(&side->hot_path));
  set(object, "own_remarks", lc_json_strings(&side->remarks));
}

static json_t *json_side(const struct lc_result *result, const struct lc_pair *pair,
                         enum lc_side side) {
  const struct lc_source_loop_result *source_loop = lc_pair_loop(pair, side);
  if (!source_loop)
    return json_null();
  json_t *object = lc_json_source_loop(source_loop), *loops = json_array();
  LC_EACH (loop, source_loop->loops)
    json_array_append_new(loops, lc_json_loop(result->module, *loop));
  set(object, "loops", loops);
  set(object, "seconds", lc_json_number(pair->seconds[side]));
  if (pair->sides && !pair->judged_with)
    add_study(object, &pair->sides[side]);
  return object;
}

static json_t *json_pair(const void *context, size_t at) {
  const struct lc_diff *diff = context;
  const struct lc_pair *pair = &diff->pairs.items[at];
  json_t *object = json_object();
  set(object, "source", lc_json_position(lc_pair_either(pair)->at));
  set(object, "function", lc_json_text(lc_pair_either(pair)->function));
  set(object, "ratio", lc_json_number(pair->ratio));
  set(object, "ratio_interval",
      json_pack("[oo]", lc_json_number(pair->ratio_interval.low),
                lc_json_number(pair->ratio_interval.high)));
  set(object, "measured_ratio", lc_json_number(pair->measured.ratio));
  set(object, "verdict", json_string(lc_verdict_name(pair->verdict)));
  set(object, "doubt", lc_json_text(pair->doubt));
  set(object, "to_run", lc_json_text(pair->to_run));
  set(object, "caveats", lc_json_strings(&pair->caveats));
  set(object, "judged_with",
      pair->judged_with ? lc_json_position(pair->judged_with->at) : json_null());
  set(object, "trip_count", lc_json_count(pair->trip_count));
  set(object, "flip",
      pair->flip_trip_count
          ? json_pack("{so ss}", "trip_count", lc_json_count(pair->flip_trip_count), "verdict",
                      lc_verdict_name(pair->flipped_verdict))
          : json_null());
  set(object, "coverage", lc_json_number(pair->coverage));
  set(object, "seconds_lost", lc_json_number(pair->seconds_lost));
  set(object, "changes", lc_json_strings(&pair->changes));
  set(object, "build_changes", lc_json_strings(&pair->build_changes));
  set(object, "causes", json_causes(&pair->causes));
  set(object, "base", json_side(diff->base, pair, LC_SIDE_BASE));
  set(object, "new", json_side(diff->new, pair, LC_SIDE_NEW));
  return object;
}

static json_t *json_head(const struct lc_diff *diff) {
  return json_pack("{so so so so so}", "cpu", lc_json_text(diff->new->module->cpu->name), "base",
                   lc_json_text(diff->base->module->path), "new",
                   lc_json_text(diff->new->module->path), "base_compiler",
                   lc_json_text(diff->producers[LC_SIDE_BASE]), "new_compiler",
                   lc_json_text(diff->producers[LC_SIDE_NEW]));
}

json_t *lc_json_diff(const struct lc_diff *diff) {
  json_t *document = json_head(diff), *pairs = json_array();
  for (size_t at = 0; at < diff->pairs.count; at++)
    json_array_append_new(pairs, json_pair(diff, at));
  set(document, "loops", pairs);
  return document;
}

void lc_json_print_diff(FILE *file, const struct lc_diff *diff) {
  lc_json_print_with(file, json_head(diff),
                     &(struct lc_json_list){"loops", diff->pairs.count, json_pair, diff}, 1);
}
