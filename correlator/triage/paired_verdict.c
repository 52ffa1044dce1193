// A sample often lands a few instructions after the one that took the time, which is called skid.
// Near a loop's edge it then counts for the loop next to it. So a loop's change counts only if it
// matters to the loop with all that is nested in it, and if the loops around and inside it do not
// explain it.
//
// If an inner loop goes from 1.0 s to 1.4 s and its outer loop from 1.0 s to 0.6 s, the time only
// moved, and both are unknown. If the inner loop loses 4 s and the outer 0.27 s, which is under 15%
// of that, the inner loop is slower and the outer is unknown.
#include "triage/paired_verdict.h"

#include <math.h>

enum { MIN_SAMPLES = 100 }; // on the busier side, over all rounds
enum { MAX_OVERHEADS = 3 };

static const double hot_share = 0.05; // of the run
static const double skid_share = 0.15;
// Samples are whole, so a trimmed mean can miss this much of one in every round, with no spread.
static const double trimming_bias = 0.25;

const struct lc_loop_timing lc_untimed_loop = {{NAN, NAN, NAN, NAN, .seconds = {NAN, NAN}},
                                               LC_VERDICT_UNKNOWN,
                                               "it ran too briefly to be timed"};

// The group's seconds in each round; false if there are too few samples. A round without samples
// counts as half of one. Functions that both sides call add the same time to both, but
// `with_leaves` adds the new side's loss in the leaves among them.
static bool group_seconds(const struct lc_paired_times *times, const struct lc_time_group *group,
                          bool with_leaves, struct lc_arena *arena,
                          double *seconds[LC_SIDE_COUNT]) {
  if (!group->seconds[LC_SIDE_BASE])
    return false;
  double sample = 1.0 / LC_SAMPLES_PER_SECOND, most = 0;
  LC_EACH_SIDE (side) {
    bool has_leaves = with_leaves && group->leaf_losses && side == LC_SIDE_NEW;
    double sum = 0;
    seconds[side] = LC_NEW(arena, double, times->rounds);
    for (size_t round = 0; round < times->rounds; round++) {
      double leaves = has_leaves ? group->leaf_losses[round] : 0;
      seconds[side][round] = fmax(group->seconds[side][round] + group->called + leaves, sample / 2);
      sum += group->seconds[side][round] + fabs(leaves);
    }
    most = fmax(most, sum);
  }
  return most >= MIN_SAMPLES * sample;
}

// Among many loops, one will seem changed by chance. So they share one chance of error, each by its
// part of the run: Bonferroni's correction, with weights.
static struct lc_estimate estimate_of(const struct lc_paired_times *times,
                                      double *seconds[LC_SIDE_COUNT]) {
  double own = 0, whole = 0;
  LC_EACH_SIDE (side)
    for (size_t round = 0; round < times->rounds; round++) {
      own += seconds[side][round];
      whole += times->variants[side]->runs.items[round].seconds;
    }
  struct lc_timing_design design = times->variants[LC_SIDE_BASE]->design;
  design.error_share = fmin(own / whole, 1);
  struct lc_estimate estimate =
      lc_estimate_ratio(seconds[LC_SIDE_BASE], seconds[LC_SIDE_NEW], times->rounds, design);
  if (lc_timing_is_fine(design)) {
    double bias = 1 + trimming_bias / LC_SAMPLES_PER_SECOND / estimate.seconds[LC_SIDE_BASE];
    estimate.low = fmin(estimate.low, estimate.ratio / bias);
    estimate.high = fmax(estimate.high, estimate.ratio * bias);
  }
  return estimate;
}

// The part of its loss or gain that the loops next to it do not make up for.
static double net_change(const struct lc_time_group *group) {
  double sign = copysign(1, group->lost);
  double around = group->parent ? sign * group->parent->lost : 0;
  return sign * fmax(fabs(group->lost) + fmin(around, 0) + fmin(sign * group->lost_inside, 0), 0);
}

// Whether its change may be skid from a far larger one next to it.
static bool is_skid(const struct lc_time_group *group) {
  double sign = copysign(1, group->lost);
  double around = group->parent ? sign * group->parent->lost : 0;
  return fabs(group->lost) < skid_share * fmax(around, sign * group->lost_inside);
}

struct lc_loop_timing lc_time_group_timing(const struct lc_paired_times *times,
                                           const struct lc_time_group *group) {
  LC_SCRATCH(scratch);
  double *seconds[LC_SIDE_COUNT];
  if (!group_seconds(times, group, false, &scratch, seconds))
    return lc_untimed_loop;
  struct lc_loop_timing timing = {.estimate = estimate_of(times, seconds)};
  timing.verdict = lc_estimate_verdict(&timing.estimate);
  if (lc_timing_verdict_of(timing.estimate.design, 1 + group->lost / group->nest_seconds) ==
          LC_VERDICT_SAME &&
      group->nest_seconds > 2 * timing.estimate.seconds[LC_SIDE_BASE]) {
    timing.verdict = LC_VERDICT_SAME;
  } else if (timing.verdict == LC_VERDICT_UNKNOWN) {
    timing.doubt = "its runs vary too much";
  } else if (timing.verdict != LC_VERDICT_SAME && fabs(net_change(group)) < fabs(group->lost) / 4) {
    timing.verdict = LC_VERDICT_UNKNOWN;
    timing.doubt = "its time only moved to or from another loop of its nest";
  } else if (timing.verdict != LC_VERDICT_SAME && is_skid(group)) {
    timing.verdict = LC_VERDICT_UNKNOWN;
    timing.doubt = "its samples may belong to another loop of its nest, which changed far more";
  }
  return timing;
}

const struct lc_time_group *lc_paired_times_group(const struct lc_paired_times *times,
                                                  enum lc_side side,
                                                  const struct lc_source_loop_result *loop) {
  if (loop->is_function)
    return &times->function_groups[times->functions.of[side][loop->function_index]];
  return times->groups[side][lc_attribution_find(&times->variants[side]->attribution, loop)].leader;
}

struct lc_loop_timing lc_time_group_with_leaves(const struct lc_paired_times *times,
                                                const struct lc_time_group *group) {
  LC_SCRATCH(scratch);
  double *seconds[LC_SIDE_COUNT];
  if (!group->leaf_losses || !group_seconds(times, group, true, &scratch, seconds))
    return lc_time_group_timing(times, group);
  struct lc_estimate estimate = estimate_of(times, seconds);
  return (struct lc_loop_timing){estimate, lc_estimate_verdict(&estimate),
                                 "its runs vary too much"};
}

double *lc_paired_times_ratios(const struct lc_paired_times *times,
                               const struct lc_time_group *group, struct lc_arena *arena) {
  double *seconds[LC_SIDE_COUNT], *ratios = LC_NEW(arena, double, times->rounds);
  bool is_timed = group_seconds(times, group, true, arena, seconds);
  const struct lc_timed_run *base = times->variants[LC_SIDE_BASE]->runs.items;
  const struct lc_timed_run *new = times->variants[LC_SIDE_NEW]->runs.items;
  for (size_t i = 0; i < times->rounds; i++)
    ratios[i] = is_timed ? seconds[LC_SIDE_NEW][i] / seconds[LC_SIDE_BASE][i]
                         : new[i].seconds / base[i].seconds;
  return ratios;
}

bool lc_paired_times_is_settled(const struct lc_paired_times *times) {
  const struct lc_variant *base = times->variants[LC_SIDE_BASE];
  struct lc_estimate whole = lc_variants_ratio(base, times->variants[LC_SIDE_NEW], LC_CPU_TIME);
  if (!lc_estimate_is_settled(&whole))
    return false;
  for (size_t i = 0; i < base->attribution.nodes.count; i++) {
    struct lc_estimate loop =
        lc_time_group_timing(times, times->groups[LC_SIDE_BASE][i].leader).estimate;
    if (loop.seconds[LC_SIDE_NEW] > hot_share * whole.seconds[LC_SIDE_NEW] &&
        !lc_estimate_is_settled(&loop))
      return false;
  }
  return true;
}

static int compare_losses(const void *a, const void *b) {
  return LC_COMPARE(((const struct lc_overhead *)b)->seconds,
                    ((const struct lc_overhead *)a)->seconds);
}

// Each side's time outside loops is added to the base's whole time, so that the ratio says what
// the loss does to the run.
struct lc_outside lc_paired_times_outside(const struct lc_paired_times *times,
                                          struct lc_arena *arena) {
  double *without = LC_NEW(arena, double, times->rounds),
         *with = LC_NEW(arena, double, times->rounds);
  for (size_t round = 0; round < times->rounds; round++) {
    double run = times->variants[LC_SIDE_BASE]->runs.items[round].seconds;
    without[round] = run + fmax(times->outside[LC_SIDE_BASE][round], 0);
    with[round] = run + fmax(times->outside[LC_SIDE_NEW][round], 0);
  }
  struct lc_estimate estimate =
      lc_estimate_ratio(without, with, times->rounds, times->variants[LC_SIDE_BASE]->design);
  struct lc_outside outside = {.seconds_lost = (estimate.ratio - 1) * estimate.seconds[0],
                               .is_slower = estimate.low > 1 + lc_timing_margin(estimate.design)};
  struct lc_overheads losses = times->losses;
  LC_SORT(losses, compare_losses);
  LC_EACH (loss, losses)
    if (outside.is_slower && outside.overheads.count < MAX_OVERHEADS &&
        loss->seconds > outside.seconds_lost / 10)
      LC_PUSH(arena, &outside.overheads, *loss);
  return outside;
}
