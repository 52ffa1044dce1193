// A trial is a controlled experiment in three steps. Each costs more than the last, and the first
// that fails ends the trial.
//
// 1. The loop's code must change as the experiment predicts.
// 2. The gap must close, when the changed build is timed in rounds with both original builds.
// 3. The gap must stay closed when the other side gets the same change. This is the control:
//    without it, a change that helps or harms any build would pass for the cause.
//
// The share of the gap that closed is taken on a log scale. If the loop's ratio goes from 1.50 to
// 1.05, that is 1 - log 1.05 / log 1.50 = 88%, and 60% is enough.
#include "triage/trial.h"

#include "base/assert.h"
#include "experiment/experiment.h"
#include "triage/rebuild.h"

#include <math.h>

enum { USUAL_ROUNDS = 5, MAX_ROUNDS = 20, CONTROL_ROUNDS = 8 };

// Shares of the gap. Bringing a cause in must not cost far more than the gap.
static const double closes_from = 0.6, stays_below = 0.3, overshoots_from = 1.6;
static const double timing_seconds = 12;
// Figures that are weighed by a profile differ this much from run to run.
static const double alike_within = 0.02;

struct attempt {
  struct lc_trial *trial;
  struct lc_triage *triage;
  struct lc_variant *original, *other;
  struct lc_variant changed, control; // the original with the change, and the other with it
  const struct lc_source_loop_result *other_loop, *changed_loop;
  struct lc_notes notes; // about builds that the user never sees
  struct lc_arena arena;
};

const char *lc_trial_outcome_name(enum lc_trial_outcome outcome) {
  static const char *const names[] = {"failed",  "no-effect",  "gap-stays",
                                      "unclear", "moves-both", "gap-closed"};
  return names[outcome];
}

static double share_closed(double before, double after) {
  return before > 1 ? 1 - log(after) / log(before) : NAN;
}

double lc_trial_closed(const struct lc_trial *trial) {
  return share_closed(trial->ratio_before, trial->ratio_after);
}

bool lc_trial_leaves_gap(const struct lc_trial *trial) {
  return lc_trial_closed(trial) < stays_below;
}

static enum lc_side side_of(const struct attempt *attempt, const struct lc_variant *variant) {
  return variant->toolchain - attempt->triage->options.toolchains;
}

static void attempt_deinit(struct attempt *attempt) {
  struct lc_variant *variants[] = {&attempt->changed, &attempt->control};
  for (size_t i = 0; i < LC_COUNT_OF(variants); i++) {
    lc_variant_deinit(variants[i]);
    if (variants[i]->folder && !attempt->triage->workspace.options->keep)
      lc_folder_remove(variants[i]->folder);
  }
  lc_notes_deinit(&attempt->notes);
  lc_arena_deinit(&attempt->arena);
}

static struct lc_error *profile_if_changed(struct attempt *attempt, const struct lc_variant *from,
                                           struct lc_variant *variant, bool *is_alike) {
  LC_TRY(lc_variants_have_same_code(from, variant, is_alike));
  return *is_alike ? NULL : lc_variant_profile(variant, &attempt->notes);
}

// A unit that is built otherwise than the rest may not link or run with them.
static bool rebuild_unit(struct attempt *attempt, struct lc_build_unit *unit, const char *name,
                         struct lc_build_change change, struct lc_variant *variant,
                         bool *is_alike) {
  const struct lc_removal *removal = attempt->trial->removal;
  struct lc_relink_request request = {.change = change};
  if (removal && removal->ir)
    request = lc_back_end_request(removal->ir);
  struct lc_error *error = lc_relink(variant, unit, name, &request);
  if (!error)
    error = profile_if_changed(attempt, unit->variant, variant, is_alike);
  if (!error)
    return true;
  lc_workspace_progress(variant->workspace, "  %s; building all units", error->message);
  lc_error_destroy(error);
  lc_variant_deinit(variant);
  lc_folder_remove(variant->folder);
  return false;
}

// `*is_alike` if the change left the code as it was; the variant is then not profiled.
static struct lc_error *rebuild(struct attempt *attempt, struct lc_variant *from, const char *name,
                                struct lc_variant *variant, bool *is_alike) {
  struct lc_build_change change = attempt->trial->change;
  const struct lc_experiment *experiment = attempt->trial->experiment;
  if (from == attempt->other && experiment &&
      (experiment->control.flags || experiment->control.pragma))
    change = experiment->control;
  if (from == attempt->other && attempt->trial->control)
    change.flags = attempt->trial->control->flags;
  change.edit = NULL; // a control may ask for one, and is tried without it
  const struct lc_source_loop_result *loop =
      lc_pair_loop(attempt->trial->pair, side_of(attempt, from));
  change.at = loop->at;
  struct lc_build_unit *unit = attempt->trial->removal
                                   ? attempt->trial->units[side_of(attempt, from)]
                                   : lc_unit_to_rebuild(from, loop, &change);
  if (unit && rebuild_unit(attempt, unit, name, change, variant, is_alike))
    return NULL;
  LC_TRY(lc_variant_build(variant, from->workspace, name, from->toolchain, &change));
  return profile_if_changed(attempt, from, variant, is_alike);
}

// The pair that `loop`, which is of `known`, makes with the other build; NULL if it is gone there.
static struct lc_error *pair_up(struct attempt *attempt, const struct lc_variant *known,
                                const struct lc_source_loop_result *loop,
                                const struct lc_variant *opposite, const struct lc_pair **found) {
  const struct lc_variant *sides[] = {opposite, opposite};
  sides[side_of(attempt, known)] = known;
  struct lc_diff_options options = {
      .commands = {sides[LC_SIDE_BASE]->command, sides[LC_SIDE_NEW]->command}};
  LC_EACH_SIDE (side)
    LC_PUSH(&attempt->arena, &options.only,
            lc_arena_printf(&attempt->arena, "*:%u",
                            lc_pair_loop(attempt->trial->pair, side)->at.line));
  struct lc_diff diff;
  LC_TRY(lc_diff_results(&sides[LC_SIDE_BASE]->result, &sides[LC_SIDE_NEW]->result, &options,
                         &attempt->arena, &diff));
  *found = NULL;
  LC_EACH (pair, diff.pairs)
    if (lc_pair_loop(pair, side_of(attempt, known)) == loop && pair->base && pair->new &&
        pair->sides)
      *found = pair;
  return NULL;
}

// What putting `after` in the place of `before` does to the ratio of `loop`, which is of `known`,
// in the rounds of the latest timing.
static struct lc_estimate move_of(const struct attempt *attempt, const struct lc_variant *known,
                                  const struct lc_source_loop_result *loop,
                                  const struct lc_variant *before, const struct lc_variant *after) {
  LC_SCRATCH(scratch);
  enum lc_side side = side_of(attempt, known);
  const struct lc_variant *sides[] = {known, known}, *opposites[] = {before, after};
  double *ratios[2];
  for (size_t i = 0; i < 2; i++) {
    struct lc_paired_times times;
    sides[lc_side_other(side)] = opposites[i];
    lc_paired_times_init(&times, sides[LC_SIDE_BASE], sides[LC_SIDE_NEW], &scratch);
    ratios[i] = lc_paired_times_ratios(&times, lc_paired_times_group(&times, side, loop), &scratch);
  }
  return lc_estimate_ratio(ratios[0], ratios[1], known->runs.count, known->design);
}

static enum lc_trial_outcome outcome_of(const struct lc_trial *trial, bool is_clear) {
  double closed = lc_trial_closed(trial);
  if (closed < stays_below) // a gap that grows much has got another cause
    return closed > -stays_below ? LC_TRIAL_GAP_STAYS : LC_TRIAL_UNCLEAR;
  bool overshoots = trial->side == LC_SIDE_BASE && closed > overshoots_from;
  return closed >= closes_from && is_clear && !overshoots ? LC_TRIAL_GAP_CLOSED : LC_TRIAL_UNCLEAR;
}

// Sets the outcome from the rounds so far, and says whether they suffice.
static bool evaluate_rounds(void *context) {
  const struct attempt *attempt = context;
  struct lc_trial *trial = attempt->trial;
  struct lc_estimate move =
      move_of(attempt, attempt->other, attempt->other_loop, attempt->original, &attempt->changed);
  const struct lc_variant *sides[] = {attempt->other, attempt->other};
  sides[trial->side] = &attempt->changed;
  trial->ratio_before = move.seconds[0];
  trial->ratio_after = move.seconds[1];
  trial->run_ratio_after =
      lc_variants_ratio(sides[LC_SIDE_BASE], sides[LC_SIDE_NEW], LC_CPU_TIME).ratio;
  trial->outcome = outcome_of(trial, move.high < 1);
  // Only an interval that leaves no room for a closed gap speaks against the cause.
  if (trial->outcome == LC_TRIAL_GAP_STAYS &&
      share_closed(trial->ratio_before, trial->ratio_before * move.low) >= closes_from)
    trial->outcome = LC_TRIAL_UNCLEAR;
  // A small gap takes an interval that is narrower than it, or the figures would be mostly noise.
  if (move.design.varies_layout && move.high / move.low > trial->pair->measured.ratio)
    return false;
  return trial->outcome != LC_TRIAL_UNCLEAR || lc_estimate_is_settled(&move);
}

static struct lc_error *time_change(struct attempt *attempt, const struct lc_pair *after) {
  struct lc_trial *trial = attempt->trial;
  if (attempt->triage->basis == LC_BASIS_MODEL) {
    trial->ratio_before = trial->pair->ratio;
    trial->ratio_after = after->ratio;
    trial->outcome = outcome_of(trial, true);
    return NULL;
  }
  struct lc_variant *variants[] = {attempt->original, &attempt->changed, attempt->other};
  struct lc_timing_rounds timing = {variants,          LC_COUNT_OF(variants), USUAL_ROUNDS,
                                    MAX_ROUNDS,        timing_seconds,        evaluate_rounds,
                                    .context = attempt};
  LC_TRY(lc_timing_rounds_run(&timing));
  evaluate_rounds(attempt);
  return NULL;
}

static bool are_alike(const struct lc_pair_side *a, const struct lc_pair_side *b) {
  for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
    if (fabs(a->traits.of[trait] - b->traits.of[trait]) > alike_within * a->traits.of[trait])
      return false;
  return a->hot_path.count == b->hot_path.count;
}

// What the change to the other side does to the ratio, in the control's rounds.
static struct lc_estimate reopening_of(const struct attempt *attempt) {
  return move_of(attempt, &attempt->changed, attempt->changed_loop, attempt->other,
                 &attempt->control);
}

// A remedy may help the faster side too, if less. A cause that is brought in must be one that the
// slower side already has.
static bool moves_both(const struct lc_trial *trial, double reopening) {
  double left = trial->side == LC_SIDE_NEW ? trial->ratio_after * reopening : reopening;
  return share_closed(trial->ratio_before, left) < (closes_from + stays_below) / 2;
}

static bool is_control_settled(void *context) {
  const struct attempt *attempt = context;
  struct lc_estimate reopening = reopening_of(attempt);
  return moves_both(attempt->trial, reopening.low) == moves_both(attempt->trial, reopening.high);
}

// Sets `ratio_both`, and what the change to the other side did to the ratio.
static struct lc_error *time_control(struct attempt *attempt, const struct lc_pair *after,
                                     double *reopening) {
  struct lc_trial *trial = attempt->trial;
  attempt->changed_loop = lc_pair_loop(after, trial->side);
  const struct lc_pair *both;
  LC_TRY(pair_up(attempt, &attempt->changed, attempt->changed_loop, &attempt->control, &both));
  if (!both)
    return NULL;
  enum lc_side other = side_of(attempt, attempt->other);
  bool is_untouched = !trial->removal && are_alike(&both->sides[other], &after->sides[other]);
  if (is_untouched || attempt->triage->basis == LC_BASIS_MODEL) {
    trial->ratio_both = is_untouched ? trial->ratio_after : both->ratio;
    *reopening = trial->ratio_both / trial->ratio_after;
    return NULL;
  }
  struct lc_variant *variants[] = {&attempt->changed, &attempt->control, attempt->other};
  struct lc_timing_rounds timing = {variants,          LC_COUNT_OF(variants), USUAL_ROUNDS,
                                    CONTROL_ROUNDS,    timing_seconds / 2,    is_control_settled,
                                    .context = attempt};
  LC_TRY(lc_timing_rounds_run(&timing));
  *reopening = reopening_of(attempt).ratio;
  trial->ratio_both = trial->ratio_after * *reopening;
  return NULL;
}

static struct lc_error *check_control(struct attempt *attempt, const struct lc_pair *after) {
  struct lc_trial *trial = attempt->trial;
  const char *name = lc_arena_printf(attempt->triage->workspace.arena, "%s-control", trial->name);
  bool is_alike;
  struct lc_error *refusal = rebuild(attempt, attempt->other, name, &attempt->control, &is_alike);
  if (refusal || is_alike) { // another compiler may not know the flag
    trial->ratio_both = refusal ? NAN : trial->ratio_after;
    lc_error_destroy(refusal);
    return lc_interruptions_check(0);
  }
  double reopening = 1;
  LC_TRY(time_control(attempt, after, &reopening));
  if (moves_both(trial, reopening))
    trial->outcome = LC_TRIAL_MOVES_BOTH;
  return NULL;
}

static bool took_effect(struct lc_trial *trial, const struct lc_pair *after) {
  const struct lc_experiment *experiment = trial->experiment;
  if (trial->removal) // its probe has seen the code change, which may be in a callee
    return true;
  if (!experiment)
    return !are_alike(&trial->pair->sides[trial->side], &after->sides[trial->side]);
  const struct lc_traits *from = &trial->pair->sides[trial->side].traits;
  const struct lc_traits *to = &after->sides[trial->side].traits;
  trial->trait_before = from->of[experiment->trait];
  trial->trait_after = to->of[experiment->trait];
  return lc_experiment_took_effect(experiment, from, to);
}

static struct lc_error *run_steps(struct attempt *attempt) {
  struct lc_trial *trial = attempt->trial;
  bool is_alike;
  const struct lc_pair *after = NULL;
  LC_TRY(rebuild(attempt, attempt->original, trial->name, &attempt->changed, &is_alike));
  if (attempt->triage->options.workspace.sources.count != 1)
    trial->unit = attempt->changed.changed_unit;
  if (!is_alike)
    LC_TRY(pair_up(attempt, attempt->other, attempt->other_loop, &attempt->changed, &after));
  trial->outcome = LC_TRIAL_NO_EFFECT;
  if (!after || !took_effect(trial, after))
    return NULL;
  LC_TRY(time_change(attempt, after));
  const struct lc_program_output *printed = &attempt->changed.program_output;
  trial->changes_output =
      lc_program_outputs_compare(&attempt->original->program_output, printed).line &&
      lc_program_outputs_compare(&attempt->other->program_output, printed).line;
  if (trial->outcome != LC_TRIAL_GAP_CLOSED || !(trial->experiment || trial->control))
    return NULL;
  return check_control(attempt, after);
}

static struct lc_error *run(struct lc_trial *trial, struct lc_triage *triage) {
  LC_ASSERT(trial->pair->base && trial->pair->new && trial->pair->sides);
  enum lc_side other = lc_side_other(trial->side);
  LC_CLEANUP(attempt_deinit)
  struct attempt attempt = {trial, triage, &triage->variants[trial->side], &triage->variants[other],
                            .other_loop = lc_pair_loop(trial->pair, other)};
  lc_notes_init(&attempt.notes);
  trial->trait_before = trial->trait_after = trial->run_ratio_after = NAN;
  trial->ratio_before = trial->ratio_after = trial->ratio_both = NAN;
  struct lc_error *error = run_steps(&attempt);
  if (error)
    trial->outcome = LC_TRIAL_FAILED;
  lc_error_destroy(error);
  triage->workspace.failure = (struct lc_failure){0};
  return lc_interruptions_check(0);
}

struct lc_error *lc_trial_add(struct lc_triage *triage, struct lc_trial trial) {
  struct lc_arena *arena = triage->workspace.arena;
  trial.name = lc_arena_printf(arena, "experiment-%zu", triage->trials.count + 1);
  trial.change.at = lc_pair_loop(trial.pair, trial.side)->at;
  lc_workspace_progress(&triage->workspace, "trying %s with %s", lc_side_name(trial.side),
                        lc_build_change_describe(&trial.change, arena));
  LC_TRY(run(&trial, triage));
  LC_PUSH(arena, &triage->trials, trial);
  return NULL;
}
