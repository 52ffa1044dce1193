// The builds are first timed as they were linked. Placement could account for a change that is
// small, or that is in a loop whose instructions are the same. Both builds are then timed again
// over many layouts, and those times decide. They are also an independent repetition, which a loop
// that seemed changed by chance does not pass.
//
// Say a loop is 1.40x slower as built, and 1.00 over the layouts, where each build takes 1.4 times
// as long at its worst offset as at its best. The loop is the same, and the cause is `alignment`.
#include "triage/placement.h"

#include "triage/alike.h"

#include <math.h>

// Placement often makes this much of any loop, and at most this much of a tight one.
static const double usual_effect = 1.15, max_effect = 4;
// Beside a loss that is real, a change of under this part of it is not worth the layouts.
static const double lesser_loss = 0.1;

static bool is_change(enum lc_verdict verdict) {
  return verdict == LC_VERDICT_SLOWER || verdict == LC_VERDICT_FASTER;
}

static double size_of(double ratio) {
  return fmax(ratio, 1 / ratio);
}

static const struct lc_estimate *times_of(const struct lc_triage *triage,
                                          const struct lc_pair *pair) {
  return &triage->loop_times[pair - triage->diff.pairs.items];
}

static bool is_measured_change(const struct lc_pair *pair) {
  return is_change(pair->verdict) && is_change(pair->measured.verdict) && !pair->never_ran;
}

static bool is_small_loss(const struct lc_estimate *times) {
  return times->ratio > 1 &&
         (times->ratio < usual_effect || lc_verdict_of(times->low) != LC_VERDICT_SLOWER);
}

static bool has_unchanged_code(const struct lc_triage *triage, const struct lc_pair *pair) {
  return size_of(pair->measured.ratio) < max_effect &&
         (triage->has_same_code || lc_pair_is_alike(&triage->diff, pair));
}

static bool is_suspect(const struct lc_triage *triage, const struct lc_pair *pair) {
  return is_small_loss(times_of(triage, pair)) || has_unchanged_code(triage, pair);
}

// Whether a loop whose code changed accounts for the whole run's verdict.
static bool is_run_explained(const struct lc_triage *triage) {
  LC_EACH (pair, triage->diff.pairs)
    if (pair->verdict == triage->whole_verdict && !pair->never_ran &&
        !(is_measured_change(pair) && is_suspect(triage, pair)))
      return true;
  return size_of(triage->whole.ratio) >= max_effect;
}

bool lc_placement_is_in_question(const struct lc_triage *triage) {
  if (triage->basis == LC_BASIS_MODEL)
    return false;
  if (lc_timing_is_fine(triage->whole.design))
    return true;
  double real_loss = 0, suspect_change = 0;
  LC_EACH (pair, triage->diff.pairs)
    if (is_measured_change(pair) && is_suspect(triage, pair))
      suspect_change = fmax(suspect_change, fabs(pair->seconds_lost));
    else if (is_measured_change(pair))
      real_loss = fmax(real_loss, pair->seconds_lost);
  return suspect_change > lesser_loss * real_loss ||
         (is_change(triage->whole_verdict) && !is_run_explained(triage));
}

// The gap must be gone, and the offsets must differ enough to have made it. Else it was chance.
static bool is_by_placement(const struct lc_triage *triage, const struct lc_estimate *as_built,
                            const struct lc_estimate *over_layouts) {
  double spread = fmax(lc_estimate_spread(over_layouts, LC_SIDE_BASE),
                       lc_estimate_spread(over_layouts, LC_SIDE_NEW));
  return !triage->has_same_code && is_change(lc_estimate_verdict(as_built)) &&
         lc_timing_verdict_of(over_layouts->design, over_layouts->ratio) == LC_VERDICT_SAME &&
         (as_built->ratio < over_layouts->low || as_built->ratio > over_layouts->high) &&
         log(spread) > 0.75 * log(size_of(as_built->ratio));
}

static void blame_placement(struct lc_triage *triage, struct lc_pair *pair,
                            const struct lc_estimate *as_built) {
  struct lc_arena *arena = triage->workspace.arena;
  const struct lc_estimate *times = times_of(triage, pair);
  struct lc_cause cause = {LC_CAUSE_ALIGNMENT, "alignment", .share = NAN, .confirmed = LC_YES};
  cause.evidence = lc_arena_printf(
      arena,
      "From its best offset in a cache line to its worst, the loop's time grows by %.1f%% in the "
      "base build and by %.1f%% in the new build.",
      100 * (lc_estimate_spread(times, LC_SIDE_BASE) - 1),
      100 * (lc_estimate_spread(times, LC_SIDE_NEW) - 1));
  cause.proof = lc_arena_printf(
      arena, "The measured ratio is %.3f as built, and %.3f over %d layouts of each build.",
      as_built->ratio, times->ratio, LC_LAYOUTS);
  pair->causes = (struct lc_causes){0};
  LC_PUSH(arena, &pair->causes, cause);
}

static struct lc_placement_effect effect_on(const struct lc_triage *triage,
                                            const struct lc_pair *pair,
                                            const struct lc_triage *as_built) {
  LC_EACH (earlier, as_built->diff.pairs)
    if (earlier->base == pair->base && earlier->new == pair->new)
      return (struct lc_placement_effect){
          *times_of(as_built, earlier),
          is_measured_change(earlier) && pair->verdict == LC_VERDICT_SAME &&
              is_by_placement(triage, times_of(as_built, earlier), times_of(triage, pair))};
  return (struct lc_placement_effect){.as_built = lc_untimed_loop.estimate};
}

void lc_placement_explain(struct lc_triage *triage, const struct lc_triage *as_built) {
  struct lc_placement *placement = &triage->placement;
  placement->whole = (struct lc_placement_effect){
      as_built->whole, is_by_placement(triage, &as_built->whole, &triage->whole)};
  placement->loops =
      LC_NEW(triage->workspace.arena, struct lc_placement_effect, triage->diff.pairs.count);
  LC_EACH (pair, triage->diff.pairs) {
    struct lc_placement_effect *effect = &placement->loops[pair - triage->diff.pairs.items];
    effect->as_built = lc_untimed_loop.estimate;
    if (!isnan(pair->measured.ratio))
      *effect = effect_on(triage, pair, as_built);
    if (effect->is_cause)
      blame_placement(triage, pair, &effect->as_built);
  }
}

// Moves a pair that has become unknown behind those that are slower, or ahead of the faster.
static void keep_in_order(struct lc_triage *triage) {
  struct lc_pair *pairs = triage->diff.pairs.items;
  for (size_t i = 1; i < triage->diff.pairs.count && !pairs[i].never_ran; i++)
    for (size_t at = i; at && pairs[at].verdict < pairs[at - 1].verdict; at--) {
      struct lc_pair pair = pairs[at];
      struct lc_estimate times = triage->loop_times[at];
      pairs[at] = pairs[at - 1];
      triage->loop_times[at] = triage->loop_times[at - 1];
      pairs[at - 1] = pair;
      triage->loop_times[at - 1] = times;
    }
}

void lc_placement_cast_doubt(struct lc_triage *triage) {
  if (triage->basis == LC_BASIS_MODEL)
    return;
  bool has_doubted = false, is_run_borne_out = false;
  LC_EACH (pair, triage->diff.pairs) {
    if (!is_measured_change(pair))
      continue;
    // The model sees a change of registers that matters, as one that makes a chain.
    bool is_unchanged = has_unchanged_code(triage, pair) && !(size_of(pair->ratio) > usual_effect);
    if (!is_unchanged && is_change(lc_verdict_of(pair->measured.ratio))) {
      is_run_borne_out |= pair->verdict == triage->whole_verdict;
      continue;
    }
    has_doubted |= pair->verdict == triage->whole_verdict;
    pair->verdict = pair->measured.verdict = LC_VERDICT_UNKNOWN;
    pair->doubt = lc_arena_printf(
        triage->workspace.arena, "its ratio is %.2f, but %sthat may be luck in where it lies",
        pair->measured.ratio, is_unchanged ? "its instructions are alike, so " : "");
    pair->to_run = triage->placement.obstacle ? NULL : "give --only for it";
  }
  keep_in_order(triage);
  triage->placement.leaves_doubt = is_change(triage->whole_verdict) && !is_run_borne_out &&
                                   (has_doubted || !is_change(lc_verdict_of(triage->whole.ratio)));
  if (triage->placement.leaves_doubt)
    triage->whole_verdict = LC_VERDICT_UNKNOWN;
}

bool lc_placement_matters_to_trials(const struct lc_triage *triage) {
  const struct lc_pair *worst = triage->diff.pairs.items;
  if (!triage->placement.loops || !triage->diff.pairs.count)
    return false;
  double ratio = worst->measured.ratio, as_built = triage->placement.loops->as_built.ratio;
  return ratio < usual_effect || size_of(as_built / ratio) > usual_effect;
}
