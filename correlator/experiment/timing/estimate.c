// The estimate is a 20% trimmed mean of the rounds' log ratios. The lowest and the highest fifth
// are set aside, because load hit the two runs of those rounds unevenly. The confidence interval is
// Tukey and McLaughlin's: Student's t on the Winsorized variance.
//
// Five rounds with the ratios 1.00, 1.38, 1.40, 1.42 and 2.00 keep the middle three. They give
// 1.40, with a 99% interval from 1.25 to 1.57.
//
// Where the layout varies, more runs of one layout tell nothing about another, so the layouts are
// the sample. Each gives the interquartile mean of its rounds. They are a stratified sample: three
// for each offset in the cache line. Every offset weighs alike in the mean, and only layouts of one
// offset are compared for the variance, so an effect of the offset neither biases nor blurs it.
//
// Say a loop takes 1.5 times as long at one offset, which is the first in one build and the second
// in the other. The offsets' ratios are 0.67, 1.5, 1 and 1, and their mean is exactly 1.
#include "experiment/timing/estimate.h"

#include "base/student.h"

#include "base/array.h"
#include "base/assert.h"

#include <math.h>

enum { TRIMMED_PART = 5 };

// These are multiples of the threshold.
// The least change that an interval must leave.
static const double min_change = 0.2;
// An interval whose ends are this close needs no more rounds, wherever it lies.
static const double narrow = 0.6;
// An interval within this much of 1 rules out any change that matters.
static const double close_within = 2.4;
// A change of just a fine threshold must be found, though its estimate may fall short of it.
static const double fine_limit = 0.75;

double lc_timing_threshold(struct lc_timing_design design) {
  return design.threshold ? design.threshold : LC_DEFAULT_THRESHOLD;
}

bool lc_timing_is_fine(struct lc_timing_design design) {
  return lc_timing_threshold(design) < LC_DEFAULT_THRESHOLD;
}

double lc_timing_margin(struct lc_timing_design design) {
  return min_change * lc_timing_threshold(design) / 100;
}

enum lc_verdict lc_timing_verdict_of(struct lc_timing_design design, double ratio) {
  double part = lc_timing_is_fine(design) ? fine_limit : 1;
  return lc_verdict_within(ratio, part * lc_timing_threshold(design));
}

struct round {
  double log_ratio, log_first;
};

static int compare_rounds(const void *a, const void *b) {
  return LC_COMPARE(((const struct round *)a)->log_ratio, ((const struct round *)b)->log_ratio);
}

static struct round mean_of(const struct round *rounds, size_t count) {
  struct round mean = {0};
  for (size_t i = 0; i < count; i++) {
    mean.log_ratio += rounds[i].log_ratio / count;
    mean.log_first += rounds[i].log_first / count;
  }
  return mean;
}

// Half the width of the trimmed mean's interval. The rounds must be sorted. This Winsorizes them:
// each trimmed round becomes the nearest one that is kept.
static double half_width(struct round *rounds, size_t count, size_t trimmed) {
  size_t kept = count - 2 * trimmed;
  if (kept < 2)
    return INFINITY;
  for (size_t i = 0; i < trimmed; i++) {
    rounds[i] = rounds[trimmed];
    rounds[count - 1 - i] = rounds[count - 1 - trimmed];
  }
  double middle = mean_of(rounds, count).log_ratio, squares = 0;
  for (size_t i = 0; i < count; i++)
    squares += pow(rounds[i].log_ratio - middle, 2);
  return lc_student_t99((double)kept - 1) * sqrt(squares / kept / (kept - 1));
}

// Of every `step`th round.
struct sample {
  struct round *rounds; // sorted
  size_t count;
  double log_fastest[2];
};

static struct sample sample_of(const double *first, const double *second, size_t count, size_t step,
                               struct lc_arena *arena) {
  struct sample sample = {LC_NEW(arena, struct round, count), 0, {INFINITY, INFINITY}};
  for (size_t i = 0; i < count; i += step) {
    sample.rounds[sample.count++] = (struct round){log(second[i] / first[i]), log(first[i])};
    sample.log_fastest[0] = fmin(sample.log_fastest[0], log(first[i]));
    sample.log_fastest[1] = fmin(sample.log_fastest[1], log(second[i]));
  }
  qsort(sample.rounds, sample.count, sizeof *sample.rounds, compare_rounds);
  return sample;
}

static void set_mean(struct lc_estimate *estimate, struct round mean, double spread) {
  estimate->ratio = exp(mean.log_ratio);
  estimate->low = exp(mean.log_ratio - spread);
  estimate->high = exp(mean.log_ratio + spread);
  estimate->seconds[0] = exp(mean.log_first);
  estimate->seconds[1] = exp(mean.log_first + mean.log_ratio);
}

static void estimate_by_round(struct lc_estimate *estimate, const double *first,
                              const double *second, size_t count) {
  LC_SCRATCH(scratch);
  struct sample all = sample_of(first, second, count, 1, &scratch);
  size_t trimmed = count / TRIMMED_PART;
  struct round mean = mean_of(all.rounds + trimmed, count - 2 * trimmed);
  set_mean(estimate, mean, half_width(all.rounds, count, trimmed));
  estimate->fastest = exp(all.log_fastest[1] - all.log_fastest[0]);
}

static void estimate_by_layout(struct lc_estimate *estimate, const double *first,
                               const double *second, size_t count) {
  enum { PER_OFFSET = LC_LAYOUTS / LC_OFFSETS, FREEDOM = LC_LAYOUTS - LC_OFFSETS };
  LC_ASSERT(count % LC_LAYOUTS == 0);
  LC_SCRATCH(scratch);
  struct round offsets[LC_OFFSETS];
  double squares = 0, log_fastest = 0;
  for (size_t offset = 0; offset < LC_OFFSETS; offset++) {
    struct round layouts[PER_OFFSET];
    double log_seconds[2] = {0};
    for (size_t i = 0; i < PER_OFFSET; i++) {
      size_t layout = offset + i * LC_OFFSETS;
      struct sample own =
          sample_of(first + layout, second + layout, count - layout, LC_LAYOUTS, &scratch);
      size_t trimmed = (own.count + 1) / 4;
      layouts[i] = mean_of(own.rounds + trimmed, own.count - 2 * trimmed);
      for (size_t variant = 0; variant < 2; variant++)
        log_seconds[variant] += own.log_fastest[variant] / PER_OFFSET;
    }
    offsets[offset] = mean_of(layouts, PER_OFFSET);
    for (size_t i = 0; i < PER_OFFSET; i++)
      squares += pow(layouts[i].log_ratio - offsets[offset].log_ratio, 2);
    for (size_t variant = 0; variant < 2; variant++)
      estimate->offset_seconds[variant][offset] = exp(log_seconds[variant]);
    log_fastest += (log_seconds[1] - log_seconds[0]) / LC_OFFSETS;
  }
  double share = estimate->design.error_share ? estimate->design.error_share : 1;
  double t = lc_student_t(FREEDOM, share * (100 - LC_CONFIDENCE_PERCENT) / 100);
  set_mean(estimate, mean_of(offsets, LC_OFFSETS), t * sqrt(squares / FREEDOM / LC_LAYOUTS));
  estimate->fastest = exp(log_fastest);
}

struct lc_estimate lc_estimate_ratio(const double *first, const double *second, size_t count,
                                     struct lc_timing_design design) {
  LC_ASSERT(count > 0);
  struct lc_estimate estimate = {.design = design};
  if (design.varies_layout)
    estimate_by_layout(&estimate, first, second, count);
  else
    estimate_by_round(&estimate, first, second, count);
  return estimate;
}

// A fine threshold is asked for to rule out a change of that size.
bool lc_estimate_is_near_one(const struct lc_estimate *estimate) {
  double within = lc_timing_threshold(estimate->design) / 100;
  if (!lc_timing_is_fine(estimate->design))
    within *= close_within;
  return estimate->low > 1 - within && estimate->high < 1 + within;
}

// A change must show three ways: in the mean, in the interval, and between the fastest runs. The
// last rules out one that only load brings about, as when a neighbour takes half of the core. But
// single runs are too coarse for a fine threshold, and then tell only the direction.
enum lc_verdict lc_estimate_verdict(const struct lc_estimate *estimate) {
  bool is_fine = lc_timing_is_fine(estimate->design);
  enum lc_verdict typical = lc_timing_verdict_of(estimate->design, estimate->ratio);
  enum lc_verdict at_best = is_fine ? lc_verdict_within(estimate->fastest, 0)
                                    : lc_timing_verdict_of(estimate->design, estimate->fastest);
  double margin = lc_timing_margin(estimate->design);
  bool is_clear = estimate->low > 1 + margin || estimate->high < 1 - margin;
  if (typical != LC_VERDICT_SAME && is_clear)
    return typical == at_best ? typical : LC_VERDICT_UNKNOWN;
  if (typical == LC_VERDICT_SAME && lc_estimate_is_near_one(estimate))
    return LC_VERDICT_SAME;
  // The interval is wide, so the fastest runs must be alike, and the mean must not contradict them.
  bool allows_none = estimate->low < 1 && estimate->high > 1;
  if (!is_fine && at_best == LC_VERDICT_SAME && (typical == LC_VERDICT_SAME || allows_none))
    return LC_VERDICT_SAME;
  return LC_VERDICT_UNKNOWN;
}

bool lc_estimate_exceeds(const struct lc_estimate *estimate, double limit) {
  double least = fmax(limit, 1 + lc_timing_margin(estimate->design));
  bool is_clear = lc_estimate_verdict(estimate) == LC_VERDICT_SLOWER ||
                  (estimate->low > least && estimate->fastest > limit);
  return is_clear && estimate->ratio > limit;
}

bool lc_estimate_is_settled(const struct lc_estimate *estimate) {
  enum lc_verdict verdict = lc_estimate_verdict(estimate);
  if (verdict == LC_VERDICT_UNKNOWN)
    return false;
  if (verdict == LC_VERDICT_SAME && lc_timing_is_fine(estimate->design))
    return true;
  double width = narrow * lc_timing_threshold(estimate->design) / 100;
  return estimate->high < (1 + width) * estimate->low ||
         (lc_timing_verdict_of(estimate->design, estimate->low) == verdict &&
          lc_timing_verdict_of(estimate->design, estimate->high) == verdict);
}

double lc_estimate_spread(const struct lc_estimate *estimate, size_t variant) {
  double least = INFINITY, most = 0;
  for (size_t offset = 0; offset < LC_OFFSETS; offset++) {
    least = fmin(least, estimate->offset_seconds[variant][offset]);
    most = fmax(most, estimate->offset_seconds[variant][offset]);
  }
  return least ? most / least : NAN;
}
