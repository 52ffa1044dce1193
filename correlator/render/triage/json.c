// docs/triage.md lists the keys that are added to a diff's.
#include "render/diff/output.h"
#include "render/triage/output.h"
#include "render/triage/reproducer_output.h"

#include "triage/search.h"
#include "triage/trial.h"

#include <math.h>

static json_t *json_interval(const struct lc_estimate *estimate) {
  return isnan(estimate->ratio) ? json_null() : lc_json_interval(estimate->low, estimate->high);
}

static json_t *json_placement(const struct lc_placement_effect *effect,
                              const struct lc_estimate *times) {
  if (!times->design.varies_layout)
    return json_null();
  json_t *seconds = json_object(), *spread = json_object();
  LC_EACH_SIDE (side) {
    json_t *offsets = json_array();
    for (size_t offset = 0; offset < LC_OFFSETS; offset++)
      lc_json_push(offsets, lc_json_number(times->offset_seconds[side][offset]));
    lc_json_set(seconds, lc_side_name(side), offsets);
    lc_json_set(spread, lc_side_name(side), lc_json_number(lc_estimate_spread(times, side)));
  }
  return json_pack("{so so sb so so}", "ratio_as_built", lc_json_number(effect->as_built.ratio),
                   "interval_as_built", json_interval(&effect->as_built), "is_cause",
                   effect->is_cause, "spread", spread, "seconds_by_offset", seconds);
}

static json_t *json_layouts(const struct lc_placement *placement) {
  if (!placement->rounds && !placement->obstacle)
    return json_null();
  return json_pack("{si si so}", "count", placement->rounds ? LC_LAYOUTS : 0, "rounds",
                   (int)placement->rounds, "obstacle", lc_json_text(placement->obstacle));
}

static json_t *json_trial(const struct lc_trial *trial) {
  const struct lc_experiment *experiment = trial->experiment;
  return json_pack(
      "{ss ss so so so so so so so so so so so so ss sb sb}", "name", trial->name, "side",
      lc_side_name(trial->side), "flags", lc_json_text(trial->change.flags), "without",
      lc_json_text(trial->change.without), "pragma", lc_json_text(trial->change.pragma), "unit",
      lc_json_text(trial->unit), "cause", lc_json_text(trial->cause), "trait",
      lc_json_text(experiment ? lc_trait_name(experiment->trait) : NULL), "trait_before",
      lc_json_number(trial->trait_before), "trait_after", lc_json_number(trial->trait_after),
      "ratio_before", lc_json_number(trial->ratio_before), "ratio_after",
      lc_json_number(trial->ratio_after), "ratio_both", lc_json_number(trial->ratio_both),
      "run_ratio_after", lc_json_number(trial->run_ratio_after), "outcome",
      lc_trial_outcome_name(trial->outcome), "changes_results",
      experiment && experiment->changes_results, "changes_output", trial->changes_output);
}

static json_t *json_pass(const struct lc_pass_result *pass) {
  return json_pack(
      "{ss ss ss so so so so so so}", "name", pass->name, "stage",
      pass->stage == LC_PASS_IR ? "ir" : "codegen", "side", lc_side_name(pass->side), "function",
      lc_json_text(pass->function), "flags", lc_json_text(pass->change.flags), "ratio_before",
      lc_json_number(pass->ratio_before), "ratio_after", lc_json_number(pass->ratio_after),
      "ratio_both", lc_json_number(pass->ratio_both), "run_ratio_after",
      lc_json_number(pass->run_ratio_after));
}

static json_t *json_pair(const void *context, size_t at) {
  const struct lc_triage *triage = context;
  const struct lc_pair *pair = &triage->diff.pairs.items[at];
  json_t *object = lc_json_diff_pair(&triage->diff, at), *trials = json_array();
  LC_EACH (trial, triage->trials)
    if (trial->pair == pair)
      lc_json_push(trials, json_trial(trial));
  const struct lc_trial *workaround = lc_triage_workaround(triage, pair);
  lc_json_set(object, "measured_interval", json_interval(&triage->loop_times[at]));
  const struct lc_placement_effect *effects = triage->placement.loops;
  lc_json_set(object, "placement",
              effects ? json_placement(&effects[at], &triage->loop_times[at]) : json_null());
  lc_json_set(object, "trials", trials);
  bool has_pass = triage->pass.pair == pair && triage->pass.name;
  lc_json_set(object, "pass", has_pass ? json_pass(&triage->pass) : json_null());
  bool has_reproducer = triage->reproducer.pair == pair;
  lc_json_set(object, "reproducer",
              has_reproducer ? lc_json_reproducer(&triage->reproducer) : json_null());
  lc_json_set(object, "workaround", workaround ? json_trial(workaround) : json_null());
  return object;
}

static json_t *json_builds(const struct lc_triage *triage) {
  json_t *builds = json_object();
  LC_EACH_SIDE (side)
    lc_json_set(builds, lc_side_name(side),
                json_pack("{so so so}", "command", lc_json_text(triage->variants[side].command),
                          "version", lc_json_text(triage->options.toolchains[side].version),
                          "seconds", lc_json_number(triage->whole.seconds[side])));
  return builds;
}

static json_t *json_outside(const struct lc_outside *outside) {
  if (isnan(outside->seconds_lost))
    return json_null();
  json_t *places = json_array();
  LC_EACH (place, outside->overheads)
    lc_json_push(places, json_pack("{so so}", place->is_module ? "module" : "function",
                                   lc_json_text(place->name), "seconds_lost",
                                   lc_json_number(place->seconds)));
  return json_pack("{so sb so}", "seconds_lost", lc_json_number(outside->seconds_lost), "slower",
                   outside->is_slower, "places", places);
}

static json_t *json_output(const struct lc_output_difference *output) {
  return output->line ? json_pack("{so so so}", "line", lc_json_count(output->line), "base",
                                  lc_json_text(output->texts[LC_SIDE_BASE]), "new",
                                  lc_json_text(output->texts[LC_SIDE_NEW]))
                      : json_null();
}

void lc_json_print_triage(FILE *file, const struct lc_triage *triage) {
  static const char *const bases[] = {[LC_BASIS_LOOP_TIMES] = "loop-times",
                                      [LC_BASIS_RUN_TIMES] = "run-times",
                                      [LC_BASIS_MODEL] = "model"};
  json_t *head = json_object();
  lc_json_set(head, "measured_ratio", lc_json_number(triage->whole.ratio));
  lc_json_set(head, "measured_interval", json_interval(&triage->whole));
  lc_json_set(head, "measured_verdict", json_string(lc_verdict_name(triage->whole_verdict)));
  lc_json_set(head, "modelled_ratio", lc_json_number(triage->modelled_ratio));
  lc_json_set(head, "wall_ratio", lc_json_number(triage->wall.ratio));
  lc_json_set(head, "basis", json_string(bases[triage->basis]));
  lc_json_set(head, "host_cpu", lc_json_text(triage->host_cpu));
  lc_json_set(head, "rounds", lc_json_count(triage->rounds));
  lc_json_set(head, "threshold", lc_json_number(lc_timing_threshold(triage->whole.design)));
  lc_json_set(head, "layouts", json_layouts(&triage->placement));
  lc_json_set(head, "placement", json_placement(&triage->placement.whole, &triage->whole));
  lc_json_set(head, "pinned", json_boolean(triage->workspace.is_pinned));
  lc_json_set(head, "sampled", json_boolean(triage->workspace.is_sampling));
  lc_json_set(head, "builds", json_builds(triage));
  lc_json_set(head, "outside_loops", json_outside(&triage->outside));
  lc_json_set(head, "output_difference", json_output(&triage->output));
  json_object_update_new(head, lc_json_diff_head(&triage->diff));
  lc_json_print_with_pairs(file, head, &triage->diff, json_pair, triage);
}
