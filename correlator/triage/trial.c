// A trial has three steps, each dearer than the last, and stops at the first that fails. The loop's
// code must change as predicted. The gap must close, in a race with both builds as they were. And
// it must stay closed when the other side gets the same change, or the change is merely good or bad
// for any build.
#include "triage/trial.h"

#include "experiment/timing/paired_times.h"
#include "experiment/timing/timing_rounds.h"

#include <math.h>

enum { USUAL_ROUNDS = 5, MAX_ROUNDS = 20, CONTROL_ROUNDS = 8 };

// Shares of the gap. Bringing a cause in must not cost far more than the gap.
static const double closes_from = 0.6, stays_below = 0.3, overshoots_from = 1.6;
static const double race_seconds = 12;
// Figures that are weighed by a profile differ this much from run to run.
static const double alike_within = 0.02;

struct attempt {
  struct lc_trial *trial;
  const struct lc_variant_pair *variants;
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

static void attempt_deinit(struct attempt *attempt) {
  struct lc_variant *builds[] = {&attempt->changed, &attempt->control};
  for (size_t i = 0; i < LC_COUNT_OF(builds); i++) {
    lc_variant_deinit(builds[i]);
    if (builds[i]->folder && !attempt->variants->workspace->setup->keep)
      lc_folder_remove(builds[i]->folder);
  }
  lc_notes_deinit(&attempt->notes);
  lc_arena_deinit(&attempt->arena);
}

// `*is_alike` if the change left the code as it was; the build is not studied then.
static struct lc_error *rebuild(struct attempt *attempt, const struct lc_variant *from,
                                const char *name, struct lc_variant *build, bool *is_alike) {
  struct lc_workspace *workspace = attempt->variants->workspace;
  struct lc_variant_change change = attempt->trial->change;
  const struct lc_experiment *experiment = attempt->trial->experiment;
  if (from == attempt->other && experiment &&
      (experiment->control.flags || experiment->control.pragma))
    change = (struct lc_variant_change){.flags = experiment->control.flags,
                                        .pragma = experiment->control.pragma};
  change.at = lc_pair_loop(attempt->trial->pair, from->side)->at;
  LC_TRY(lc_variant_build(build, workspace, name, from->side, &change));
  LC_TRY(lc_variants_are_alike(from, build, is_alike));
  return *is_alike ? NULL : lc_variant_profile(build, workspace, &attempt->notes);
}

// The pair that `loop`, which is of `known`, makes with the other build; NULL if it is gone there.
static struct lc_error *pair_up(struct attempt *attempt, const struct lc_variant *known,
                                const struct lc_source_loop_result *loop,
                                const struct lc_variant *rival, const struct lc_pair **found) {
  const struct lc_variant *sides[LC_SIDE_COUNT];
  sides[known->side] = known;
  sides[lc_side_other(known->side)] = rival;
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
    if (lc_pair_loop(pair, known->side) == loop && pair->base && pair->new && pair->sides)
      *found = pair;
  return NULL;
}

static struct lc_paired_times times_of(const struct lc_variant *known,
                                       const struct lc_variant *rival, struct lc_arena *arena) {
  struct lc_paired_times times;
  bool is_base = known->side == LC_SIDE_BASE;
  lc_paired_times_init(&times, is_base ? known : rival, is_base ? rival : known, arena);
  return times;
}

// New / base in each round of the latest race.
static double *ratios_of(const struct lc_variant *known, const struct lc_source_loop_result *loop,
                         const struct lc_variant *rival, struct lc_arena *arena) {
  struct lc_paired_times times = times_of(known, rival, arena);
  return lc_paired_times_ratios(&times, known->side, loop, arena);
}

static enum lc_trial_outcome outcome_of(const struct lc_trial *trial, bool is_clear) {
  double closed = lc_trial_closed(trial);
  if (closed < stays_below) // a gap that grows much has got another cause
    return closed > -stays_below ? LC_TRIAL_GAP_STAYS : LC_TRIAL_UNCLEAR;
  bool overshoots = trial->side == LC_SIDE_BASE && closed > overshoots_from;
  return closed >= closes_from && is_clear && !overshoots ? LC_TRIAL_GAP_CLOSED : LC_TRIAL_UNCLEAR;
}

// Judges the rounds so far, and says whether they suffice.
static bool judge_race(void *context) {
  LC_SCRATCH(scratch);
  const struct attempt *attempt = context;
  struct lc_trial *trial = attempt->trial;
  size_t rounds = attempt->other->laps.count;
  double *before = ratios_of(attempt->other, attempt->other_loop, attempt->original, &scratch);
  double *after = ratios_of(attempt->other, attempt->other_loop, &attempt->changed, &scratch);
  struct lc_estimate move = lc_estimate_ratio(before, after, rounds);
  struct lc_paired_times times = times_of(attempt->other, &attempt->changed, &scratch);
  trial->ratio_before = move.seconds[0];
  trial->ratio_after = move.seconds[1];
  trial->run_ratio_after = lc_paired_times_whole(&times).ratio;
  trial->outcome = outcome_of(trial, move.high < 1);
  // Only an interval that leaves no room for a closed gap speaks against the cause.
  if (trial->outcome == LC_TRIAL_GAP_STAYS &&
      share_closed(trial->ratio_before, trial->ratio_before * move.low) >= closes_from)
    trial->outcome = LC_TRIAL_UNCLEAR;
  return trial->outcome != LC_TRIAL_UNCLEAR || lc_estimate_is_settled(&move);
}

static struct lc_error *time_change(struct attempt *attempt, const struct lc_pair *after) {
  struct lc_trial *trial = attempt->trial;
  if (attempt->variants->basis == LC_BASIS_MODEL) {
    trial->ratio_before = trial->pair->ratio;
    trial->ratio_after = after->ratio;
    trial->outcome = outcome_of(trial, true);
    return NULL;
  }
  struct lc_variant *builds[] = {attempt->original, &attempt->changed, attempt->other};
  LC_TRY(lc_timing_rounds_run(&(struct lc_timing_rounds){builds, LC_COUNT_OF(builds), USUAL_ROUNDS,
                                                         MAX_ROUNDS, race_seconds, judge_race,
                                                         attempt},
                              attempt->variants->workspace));
  judge_race(attempt);
  return NULL;
}

static bool are_alike(const struct lc_pair_side *a, const struct lc_pair_side *b) {
  for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
    if (fabs(a->traits.of[trait] - b->traits.of[trait]) > alike_within * a->traits.of[trait])
      return false;
  return a->hot_path.count == b->hot_path.count;
}

// What the change to the other side does to the ratio, in the control's race.
static struct lc_estimate reopening_of(const struct attempt *attempt) {
  LC_SCRATCH(scratch);
  const struct lc_variant *changed = &attempt->changed;
  return lc_estimate_ratio(ratios_of(changed, attempt->changed_loop, attempt->other, &scratch),
                           ratios_of(changed, attempt->changed_loop, &attempt->control, &scratch),
                           changed->laps.count);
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
  enum lc_side other = attempt->other->side;
  bool is_untouched = are_alike(&both->sides[other], &after->sides[other]);
  if (is_untouched || attempt->variants->basis == LC_BASIS_MODEL) {
    trial->ratio_both = is_untouched ? trial->ratio_after : both->ratio;
    *reopening = trial->ratio_both / trial->ratio_after;
    return NULL;
  }
  struct lc_variant *builds[] = {&attempt->changed, &attempt->control, attempt->other};
  LC_TRY(lc_timing_rounds_run(&(struct lc_timing_rounds){builds, LC_COUNT_OF(builds), USUAL_ROUNDS,
                                                         CONTROL_ROUNDS, race_seconds / 2,
                                                         is_control_settled, attempt},
                              attempt->variants->workspace));
  struct lc_estimate move = reopening_of(attempt);
  *reopening = move.ratio;
  trial->ratio_both = trial->ratio_after * move.ratio;
  return NULL;
}

static struct lc_error *check_control(struct attempt *attempt, const struct lc_pair *after) {
  struct lc_trial *trial = attempt->trial;
  const char *name =
      lc_arena_printf(attempt->variants->workspace->arena, "%s-control", trial->name);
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
  if (!experiment)
    return !are_alike(&trial->pair->sides[trial->side], &after->sides[trial->side]);
  const struct lc_traits *from = &trial->pair->sides[trial->side].traits;
  const struct lc_traits *to = &after->sides[trial->side].traits;
  trial->trait_before = from->of[experiment->trait];
  trial->trait_after = to->of[experiment->trait];
  return lc_experiment_took_effect(experiment, from, to);
}

static struct lc_error *carry_out(struct attempt *attempt) {
  struct lc_trial *trial = attempt->trial;
  bool is_alike;
  const struct lc_pair *after = NULL;
  LC_TRY(rebuild(attempt, attempt->original, trial->name, &attempt->changed, &is_alike));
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
  return trial->outcome == LC_TRIAL_GAP_CLOSED && trial->experiment ? check_control(attempt, after)
                                                                    : NULL;
}

struct lc_error *lc_trial_run(struct lc_trial *trial, const struct lc_variant_pair *variants) {
  enum lc_side other = lc_side_other(trial->side);
  LC_CLEANUP(attempt_deinit)
  struct attempt attempt = {trial, variants, variants->builds[trial->side], variants->builds[other],
                            .other_loop = lc_pair_loop(trial->pair, other)};
  lc_notes_init(&attempt.notes);
  trial->trait_before = trial->trait_after = trial->run_ratio_after = NAN;
  trial->ratio_before = trial->ratio_after = trial->ratio_both = NAN;
  struct lc_error *error = carry_out(&attempt);
  if (error)
    trial->outcome = LC_TRIAL_FAILED;
  lc_error_destroy(error);
  variants->workspace->failure = (struct lc_failure){0};
  return lc_interruptions_check(0);
}
