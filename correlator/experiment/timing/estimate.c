// The estimate is a 20% trimmed mean of the rounds' log ratios. The lowest and the highest fifth
// are set aside, because load hit the two runs of those rounds unevenly. The confidence interval is
// Tukey and McLaughlin's: Student's t on the Winsorized variance.
//
// Five rounds with the ratios 1.00, 1.38, 1.40, 1.42 and 2.00 keep the middle three. They give
// 1.40, with a 99% interval from 1.25 to 1.57.
#include "experiment/timing/estimate.h"

#include "base/student.h"

#include "base/array.h"
#include "base/assert.h"

#include <math.h>

enum { TRIMMED_PART = 5 };

// The least change that an interval must leave. Identical code differs by this much with its
// layout.
static const double min_change = 0.01;
// An interval whose ends are this close needs no more rounds, wherever it lies.
static const double narrow = 1.03;
// An interval within this much of 1 rules out any change that matters.
static const double close_within = 0.12;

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

struct lc_estimate lc_estimate_ratio(const double *first, const double *second, size_t count) {
  LC_ASSERT(count > 0);
  LC_SCRATCH(scratch);
  struct round *rounds = LC_NEW(&scratch, struct round, count);
  double min_first = INFINITY, min_second = INFINITY;
  for (size_t i = 0; i < count; i++) {
    rounds[i] = (struct round){log(second[i] / first[i]), log(first[i])};
    min_first = fmin(min_first, first[i]);
    min_second = fmin(min_second, second[i]);
  }
  qsort(rounds, count, sizeof *rounds, compare_rounds);
  size_t trimmed = count / TRIMMED_PART;
  struct round mean = mean_of(rounds + trimmed, count - 2 * trimmed);
  double spread = half_width(rounds, count, trimmed);
  return (struct lc_estimate){
      .ratio = exp(mean.log_ratio),
      .low = exp(mean.log_ratio - spread),
      .high = exp(mean.log_ratio + spread),
      .fastest = min_second / min_first,
      .seconds = {exp(mean.log_first), exp(mean.log_first + mean.log_ratio)}};
}

bool lc_estimate_is_near_one(const struct lc_estimate *estimate) {
  return estimate->low > 1 - close_within && estimate->high < 1 + close_within;
}

// A change must show three ways: in the mean, in the interval, and between the fastest runs. The
// last rules out one that only load brings about, as when a neighbour takes half of the core.
enum lc_verdict lc_estimate_verdict(const struct lc_estimate *estimate) {
  enum lc_verdict typical = lc_verdict_of(estimate->ratio);
  enum lc_verdict at_best = lc_verdict_of(estimate->fastest);
  bool is_clear = estimate->low > 1 + min_change || estimate->high < 1 - min_change;
  if (typical != LC_VERDICT_SAME && is_clear)
    return typical == at_best ? typical : LC_VERDICT_UNKNOWN;
  if (typical == LC_VERDICT_SAME && lc_estimate_is_near_one(estimate))
    return LC_VERDICT_SAME;
  // The interval is wide, so the fastest runs must be alike, and the mean must not contradict them.
  bool allows_none = estimate->low < 1 && estimate->high > 1;
  if (at_best == LC_VERDICT_SAME && (typical == LC_VERDICT_SAME || allows_none))
    return LC_VERDICT_SAME;
  return LC_VERDICT_UNKNOWN;
}

bool lc_estimate_exceeds(const struct lc_estimate *estimate, double limit) {
  bool is_clear = lc_estimate_verdict(estimate) == LC_VERDICT_SLOWER ||
                  (estimate->low > fmax(limit, 1 + min_change) && estimate->fastest > limit);
  return is_clear && estimate->ratio > limit;
}

bool lc_estimate_is_settled(const struct lc_estimate *estimate) {
  enum lc_verdict verdict = lc_estimate_verdict(estimate);
  return verdict != LC_VERDICT_UNKNOWN &&
         (estimate->high < narrow * estimate->low ||
          (lc_verdict_of(estimate->low) == verdict && lc_verdict_of(estimate->high) == verdict));
}
