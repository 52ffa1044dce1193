// Each score is compared with the base build's. A change counts if it passes the threshold and the
// noise. The noise is the 99% interval of Welch's t test where the harness gives a spread, and the
// rounding of the printed figure where it does not.
//
// Take means of 1.00 s and 1.10 s, from three runs each. With standard deviations of 1% the noise
// is 0.038 on a log scale, under the change of 0.095, so the build is slower. With 3% the noise is
// 0.113, and the verdict is unknown.
#include "suite/suite.h"

#include "base/student.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

// Noise that goes this far past the threshold could hide a real change.
static const double same_within = 10; // percent

// Half the 99% interval of the ratio's logarithm, by Welch's t test. Three runs of each, with equal
// spreads, give 4 degrees of freedom and so 4.6 standard errors; many runs give 2.6. One run tells
// nothing of the spread.
static double sampling_noise(const struct lc_score *a, const struct lc_score *b) {
  if (a->runs == 1 || b->runs == 1)
    return INFINITY;
  double error = hypot(a->error, b->error), inverse_freedom = 0;
  if (!error)
    return 0;
  const struct lc_score *scores[] = {a, b};
  // A lone run is taken to vary as the other build's runs do, which gives a prediction interval.
  for (size_t i = 0; i < LC_COUNT_OF(scores); i++)
    if (!scores[i]->runs && !scores[i]->error && scores[!i]->runs)
      return lc_student_t99((double)scores[!i]->runs - 1) * error * sqrt(scores[!i]->runs + 1);
  for (size_t i = 0; i < LC_COUNT_OF(scores); i++)
    if (scores[i]->runs)
      inverse_freedom += pow(scores[i]->error / error, 4) / ((double)scores[i]->runs - 1);
  return lc_student_t99(fmax(1 / inverse_freedom, 1)) * error;
}

// With no spread to go by, all of the change between two runs of one executable is noise.
static bool is_rerun(const struct lc_score *a, const struct lc_score *b) {
  return a->hash && lc_text_equal(a->hash, b->hash) && !a->error && !b->error;
}

static void compare_score(struct lc_score *score, const struct lc_score *base,
                          bool higher_is_better, double threshold) {
  score->ratio = higher_is_better ? base->value / score->value : score->value / base->value;
  if (!isnormal(score->ratio))
    score->ratio = NAN;
  double noise = 0, change = fabs(log(score->ratio));
  if (score != base)
    noise = sampling_noise(score, base) - log1p(-score->rounding) - log1p(-base->rounding);
  bool is_small = fabs(score->ratio - 1) <= threshold / 100;
  if (is_small && noise <= log1p((threshold + same_within) / 100))
    score->verdict = LC_VERDICT_SAME;
  else if (is_small || !(change > noise) || is_rerun(score, base))
    score->verdict = LC_VERDICT_UNKNOWN;
  else
    score->verdict = score->ratio > 1 ? LC_VERDICT_SLOWER : LC_VERDICT_FASTER;
}

static void compare_build(struct lc_suite *suite, size_t build) {
  struct lc_build_summary *summary = &suite->summaries[build];
  double log_sum = 0, count = 0;
  LC_EACH (each, suite->benchmarks) {
    struct lc_benchmark *benchmark = *each;
    struct lc_score *score = &benchmark->scores[build];
    compare_score(score, &benchmark->scores[suite->base], benchmark->higher_is_better,
                  suite->threshold);
    summary->verdicts[score->verdict]++;
    if (score->verdict == LC_VERDICT_SLOWER)
      LC_PUSH(suite->arena, &suite->regressions, {benchmark, build});
    if (!isnan(score->ratio)) {
      log_sum += log(score->ratio);
      count++;
    }
  }
  summary->geometric_mean = count ? exp(log_sum / count) : NAN;
}

static int compare_regressions(const void *left, const void *right) {
  const struct lc_regression *a = left, *b = right;
  int order =
      LC_COMPARE(b->benchmark->scores[b->build].ratio, a->benchmark->scores[a->build].ratio);
  if (!order)
    order = strcmp(a->benchmark->name, b->benchmark->name);
  return order ? order : LC_COMPARE(a->build, b->build);
}

struct lc_error *lc_suite_compare(struct lc_suite *suite, const char *base, double threshold) {
  if (suite->builds.count < 2)
    return lc_error_format("the results are of one build only; add those of another");
  suite->base = base ? lc_suite_find_build(suite, base) : 0;
  if (suite->base == suite->builds.count)
    return lc_error_format("no build is named '%s'; the closest is '%s'", base,
                           lc_strings_closest(&suite->builds, base));
  suite->threshold = threshold;
  bool shares_any = false;
  for (size_t build = 0; build < suite->builds.count; build++) {
    compare_build(suite, build);
    shares_any |= build != suite->base && !isnan(suite->summaries[build].geometric_mean);
  }
  if (!shares_any)
    return lc_error_format("no other build has a result for a benchmark that '%s' has one for; "
                           "choose another --base, or give the benchmarks the same names",
                           suite->builds.items[suite->base]);
  LC_SORT(suite->regressions, compare_regressions);
  return NULL;
}
