// Diff pairs the loops and finds the causes, and asks this file for each pair's measured ratio. On
// the host's CPU the times have the last word: no loop is slower or faster unless they show it.
//
// Say the model gives a loop a ratio of 1.30, and its times lie from 0.90 to 1.40. The loop is then
// unknown, and the user is told to give more rounds.
#include "triage/verdicts.h"

#include "triage/alike.h"
#include "triage/callers.h"

#include <math.h>
#include <string.h>

struct evidence {
  const struct lc_paired_times *times;
  enum lc_basis basis;
};

// A change in the leaves that a loop calls counts as the loop's if nothing else calls them, or if
// the model, which costs them with the loop, gives the same verdict.
static struct lc_loop_timing time_pair(const struct lc_paired_times *times,
                                       const struct lc_pair *pair) {
  const struct lc_time_group *group = lc_paired_times_group(times, LC_SIDE_NEW, pair->new);
  struct lc_loop_timing own = lc_time_group_timing(times, group);
  struct lc_loop_timing with_leaves = lc_time_group_with_leaves(times, group);
  bool is_change =
      with_leaves.verdict == LC_VERDICT_SLOWER || with_leaves.verdict == LC_VERDICT_FASTER;
  enum lc_verdict modelled = lc_timing_verdict_of(with_leaves.estimate.design, pair->ratio);
  bool is_loops = group->owns_leaves || with_leaves.verdict == modelled;
  return is_change && is_loops ? with_leaves : own;
}

static struct lc_measurement measure(void *context, const struct lc_pair *pair) {
  const struct evidence *evidence = context;
  struct lc_loop_timing timing = time_pair(evidence->times, pair);
  if (evidence->basis == LC_BASIS_MODEL)
    timing.verdict = LC_VERDICT_UNKNOWN;
  return (struct lc_measurement){timing.estimate.ratio, timing.verdict};
}

static bool has_both(const struct lc_pair *pair) {
  return pair->base && pair->new;
}

// Where one build cloned or inlined a function, several pairs share the other's loop, and so are
// timed as one. Each gets the part that the profiles give its own loop.
static double share_of(const struct lc_diff *diff, const struct lc_paired_times *times,
                       const struct lc_pair *pair) {
  const struct lc_time_group *group = lc_paired_times_group(times, LC_SIDE_NEW, pair->new);
  double total = 0;
  LC_EACH (other, diff->pairs)
    if (has_both(other) && !other->judged_with &&
        lc_paired_times_group(times, LC_SIDE_NEW, other->new) == group)
      total += other->seconds[LC_SIDE_BASE] * other->seconds[LC_SIDE_NEW];
  return total > 0 ? pair->seconds[LC_SIDE_BASE] * pair->seconds[LC_SIDE_NEW] / total : 1;
}

static struct lc_loop_timing timing_of(const struct lc_diff *diff,
                                       const struct lc_paired_times *times,
                                       const struct lc_pair *pair) {
  enum lc_side own = pair->new ? LC_SIDE_NEW : LC_SIDE_BASE;
  if (!has_both(pair))
    return lc_time_group_timing(times, lc_paired_times_group(times, own, lc_pair_either(pair)));
  struct lc_loop_timing timing = time_pair(times, pair);
  double share = isnan(timing.estimate.ratio) ? 1 : share_of(diff, times, pair);
  LC_EACH_SIDE (side)
    timing.estimate.seconds[side] *= share;
  return share > 0 ? timing : lc_untimed_loop;
}

// Makes a verdict unknown if only the model supports it.
static void demote_unmeasured(const struct lc_triage *triage, const struct lc_loop_timing *timing,
                              struct lc_pair *pair) {
  if (triage->basis == LC_BASIS_MODEL || timing->verdict != LC_VERDICT_UNKNOWN)
    return;
  const struct lc_estimate *times = &timing->estimate;
  bool is_noisy = !isnan(times->ratio) && lc_estimate_verdict(times) == LC_VERDICT_UNKNOWN;
  // The model cannot rule out a change as small as a fine threshold, unless the code is the same.
  bool may_differ =
      is_noisy && (times->low > 1 || times->high < 1 ||
                   (lc_timing_is_fine(times->design) && !lc_pair_is_alike(&triage->diff, pair)));
  if (pair->verdict == LC_VERDICT_SAME && !may_differ)
    return;
  if (triage->basis == LC_BASIS_LOOP_TIMES) {
    pair->doubt = timing->doubt;
    pair->to_run = NULL;
    if (is_noisy) {
      pair->doubt = lc_arena_printf(triage->workspace.arena, "%s: the ratio lies from %.*f to %.*g",
                                    timing->doubt, 2 + lc_timing_is_fine(times->design), times->low,
                                    3 + lc_timing_is_fine(times->design), times->high);
      pair->to_run = "give more --rounds, or use a quieter machine";
    }
  } else if (pair->verdict == triage->whole_verdict || pair->verdict == LC_VERDICT_UNKNOWN) {
    return;
  } else {
    pair->doubt = "the whole run's time does not bear out the model";
  }
  pair->verdict = pair->measured.verdict = LC_VERDICT_UNKNOWN;
}

// Diff judges the model's ratio by the default threshold.
static void apply_threshold(const struct lc_triage *triage, struct lc_pair *pair) {
  if (pair->verdict != LC_VERDICT_UNKNOWN &&
      lc_verdict_within(pair->ratio, triage->options.threshold) == LC_VERDICT_SAME) {
    pair->verdict = LC_VERDICT_SAME;
    pair->causes.count = 0;
  }
}

// The times of all rounds are surer than those of the one profile that diff has seen.
static void adopt_times(const struct lc_triage *triage, const struct lc_estimate *times,
                        struct lc_pair *pair) {
  bool is_timed = !isnan(times->ratio);
  // A loop that is too brief to time is as good as one that never ran.
  pair->never_ran = !is_timed && (pair->never_ran || triage->basis == LC_BASIS_LOOP_TIMES);
  if (!has_both(pair))
    return;
  pair->measured.ratio = times->ratio;
  if (is_timed) {
    memcpy(pair->seconds, times->seconds, sizeof pair->seconds);
    pair->coverage = 100 * fmin(1, fmax(times->seconds[0] / triage->whole.seconds[0],
                                        times->seconds[1] / triage->whole.seconds[1]));
  }
  pair->seconds_lost = triage->basis == LC_BASIS_MODEL && !isnan(pair->ratio)
                           ? pair->seconds[LC_SIDE_BASE] * (pair->ratio - 1)
                           : pair->seconds[LC_SIDE_NEW] - pair->seconds[LC_SIDE_BASE];
}

static void apply_times(struct lc_triage *triage, const struct lc_paired_times *times) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct lc_loop_timing) timings = {0};
  LC_EACH (pair, triage->diff.pairs)
    LC_PUSH(&scratch, &timings, timing_of(&triage->diff, times, pair));
  LC_EACH (timing, timings) {
    struct lc_pair *pair = &triage->diff.pairs.items[timing - timings.items];
    if (pair->measured.verdict == LC_VERDICT_UNKNOWN)
      apply_threshold(triage, pair);
    if (has_both(pair))
      demote_unmeasured(triage, timing, pair);
    adopt_times(triage, &timing->estimate, pair);
  }
}

static double seconds_changed(const struct lc_pair *pair) {
  return isnan(pair->seconds_lost) ? 0 : fabs(pair->seconds_lost);
}

static bool follows_other_kind(const struct lc_pair *pair) {
  return pair->judged_with && (lc_pair_is_function(pair) || pair->judged_with->is_function);
}

// Keeps the diff's order among equals.
static int compare_pairs(const void *left, const void *right) {
  const struct lc_pair *a = *(const struct lc_pair *const *)left;
  const struct lc_pair *b = *(const struct lc_pair *const *)right;
  if (a->never_ran != b->never_ran)
    return LC_COMPARE(a->never_ran, b->never_ran);
  if (a->verdict != b->verdict)
    return LC_COMPARE(a->verdict, b->verdict);
  if (follows_other_kind(a) != follows_other_kind(b))
    return LC_COMPARE(follows_other_kind(a), follows_other_kind(b));
  int order = LC_COMPARE(seconds_changed(b), seconds_changed(a));
  return order ? order : LC_COMPARE(a, b);
}

static void sort_pairs(struct lc_diff *diff, struct lc_arena *arena) {
  LC_ARRAY(const struct lc_pair *) order = {0};
  LC_EACH (pair, diff->pairs)
    LC_PUSH(arena, &order, pair);
  LC_SORT(order, compare_pairs);
  diff->pairs = (__typeof__(diff->pairs)){0};
  LC_EACH (pair, order)
    LC_PUSH(arena, &diff->pairs, **pair);
}

// Each loop with a verdict is scaled by its modelled ratio, and the rest of the run stays.
static double model_whole(const struct lc_triage *triage) {
  double lost = 0;
  LC_EACH (pair, triage->diff.pairs)
    if (pair->verdict != LC_VERDICT_UNKNOWN && !pair->judged_with &&
        !isnan(pair->ratio * pair->seconds_lost))
      lost += pair->seconds[LC_SIDE_BASE] * (pair->ratio - 1);
  return 1 + lost / triage->whole.seconds[LC_SIDE_BASE];
}

struct lc_error *lc_triage_set_verdicts(struct lc_triage *triage,
                                        const struct lc_paired_times *times) {
  struct lc_arena *arena = triage->workspace.arena;
  struct lc_diff_options options = triage->options.selection;
  LC_EACH_SIDE (side)
    options.commands[side] = triage->variants[side].command;
  options.measure = measure;
  options.context = &(struct evidence){times, triage->basis};
  LC_TRY(lc_diff_results(&triage->variants[LC_SIDE_BASE].result,
                         &triage->variants[LC_SIDE_NEW].result, &options, arena, &triage->diff));
  if (!triage->diff.pairs.count && options.only.count) // a gate that looks at nothing always passes
    return lc_error_format("no loop is selected; --only takes a function, a file or FILE:LINE");
  apply_times(triage, times);
  lc_triage_join_callers(triage);
  sort_pairs(&triage->diff, arena);
  if (triage->workspace.is_sampling)
    triage->modelled_ratio = model_whole(triage);
  triage->loop_times = LC_NEW(arena, struct lc_estimate, triage->diff.pairs.count);
  LC_EACH (pair, triage->diff.pairs)
    triage->loop_times[pair - triage->diff.pairs.items] =
        isnan(pair->measured.ratio) ? lc_untimed_loop.estimate : time_pair(times, pair).estimate;
  return NULL;
}
