// Gathers scores into a table of benchmarks by builds, and judges each against the base build's. A
// change counts if it passes the threshold and, where the harness gives its spread, the noise.
#include "suite/suite.h"

#include "base/student.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

// Noise that goes this far past the threshold could hide a real change.
static const double same_within = 10; // percent

static size_t find_build(const struct lc_suite *suite, const char *name) {
  size_t build = 0;
  while (build < suite->builds.count && !lc_text_equal(suite->builds.items[build], name))
    build++;
  return build;
}

const char *lc_suite_number_name(const char *name, struct lc_strings *seen,
                                 struct lc_arena *arena) {
  size_t number = 1;
  LC_EACH (earlier, *seen)
    number += lc_text_equal(*earlier, name);
  LC_PUSH(arena, seen, name);
  return number > 1 ? lc_arena_printf(arena, "%s #%zu", name, number) : name;
}

struct lc_error *lc_suite_add_build(struct lc_suite *suite, const char *build) {
  size_t column = find_build(suite, build);
  if (column == LC_MAX_BUILDS)
    return lc_error_format("there are over %d builds; compare fewer at a time", LC_MAX_BUILDS);
  if (column == suite->builds.count)
    LC_PUSH(suite->arena, &suite->builds, build);
  return NULL;
}

struct lc_error *lc_suite_add(struct lc_suite *suite, const char *name, const char *unit,
                              bool higher_is_better, const char *build, struct lc_score score) {
  LC_TRY(lc_suite_add_build(suite, build));
  size_t column = find_build(suite, build);
  LC_EACH (known, suite->benchmarks)
    if (!(*known)->scores[column].value && (*known)->higher_is_better == higher_is_better &&
        lc_text_equal((*known)->name, name) && lc_text_equal((*known)->unit, unit)) {
      (*known)->scores[column] = score;
      return NULL;
    }
  if (suite->benchmarks.count == LC_MAX_BENCHMARKS)
    return lc_error_format("there are over %d benchmarks; compare fewer at a time",
                           LC_MAX_BENCHMARKS);
  struct lc_benchmark *added = LC_NEW(suite->arena, struct lc_benchmark, 1);
  *added = (struct lc_benchmark){.name = name, .unit = unit, .higher_is_better = higher_is_better};
  added->scores[column] = score;
  LC_PUSH(suite->arena, &suite->benchmarks, added);
  return NULL;
}

static struct lc_error *drop_byte_order_mark(struct lc_results_file *file) {
  static const char mark[] = "\xef\xbb\xbf";
  if (memchr(file->text.bytes, '\0', file->text.size))
    return lc_error_format("%s is binary or UTF-16; save the results as UTF-8 text", file->path);
  if (lc_text_starts_with(file->text.bytes, mark))
    file->text = (struct lc_text){file->text.bytes + strlen(mark), file->text.size - strlen(mark)};
  return NULL;
}

struct lc_error *lc_suite_read(struct lc_suite *suite, const struct lc_results_files *files,
                               const char *builds_by) {
  struct lc_results_files json = {0};
  LC_EACH (given, *files) {
    struct lc_results_file file = *given;
    LC_TRY(drop_byte_order_mark(&file));
    if (file.text.bytes[strspn(file.text.bytes, " \t\r\n")] == '{')
      LC_PUSH(suite->arena, &json, file);
    else
      LC_TRY(lc_suite_read_phoronix(suite, &file));
  }
  if (json.count && json.count < files->count)
    return lc_error_format("%s is JSON and other files are Phoronix text; give one kind at a time",
                           json.items[0].path);
  if (!json.count && builds_by)
    return lc_error_format("Phoronix text names its builds itself; leave --builds out");
  return json.count ? lc_suite_read_hyperfine(suite, &json, builds_by) : NULL;
}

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
  for (size_t i = 0; i < LC_COUNT_OF(scores); i++)
    if (scores[i]->runs)
      inverse_freedom += pow(scores[i]->error / error, 4) / ((double)scores[i]->runs - 1);
  return lc_student_t99(fmax(1 / inverse_freedom, 1)) * error;
}

static void judge(struct lc_score *score, const struct lc_score *base, bool higher_is_better,
                  double threshold) {
  score->ratio = higher_is_better ? base->value / score->value : score->value / base->value;
  if (!isnormal(score->ratio))
    score->ratio = NAN;
  double noise = 0, change = fabs(log(score->ratio));
  if (score != base)
    noise = sampling_noise(score, base) - log1p(-score->rounding) - log1p(-base->rounding);
  bool is_small = fabs(score->ratio - 1) <= threshold / 100;
  if (is_small && noise <= log1p((threshold + same_within) / 100))
    score->verdict = LC_VERDICT_SAME;
  else if (is_small || !(change > noise))
    score->verdict = LC_VERDICT_UNKNOWN;
  else
    score->verdict = score->ratio > 1 ? LC_VERDICT_SLOWER : LC_VERDICT_FASTER;
}

static void judge_build(struct lc_suite *suite, size_t build) {
  struct lc_standing *standing = &suite->standings[build];
  double log_sum = 0, count = 0;
  LC_EACH (each, suite->benchmarks) {
    struct lc_benchmark *benchmark = *each;
    struct lc_score *score = &benchmark->scores[build];
    judge(score, &benchmark->scores[suite->base], benchmark->higher_is_better, suite->threshold);
    standing->verdicts[score->verdict]++;
    if (score->verdict == LC_VERDICT_SLOWER)
      LC_PUSH(suite->arena, &suite->regressions, {benchmark, build});
    if (!isnan(score->ratio)) {
      log_sum += log(score->ratio);
      count++;
    }
  }
  standing->geometric_mean = count ? exp(log_sum / count) : NAN;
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
  suite->base = base ? find_build(suite, base) : 0;
  if (suite->base == suite->builds.count)
    return lc_error_format("no build is named '%s'; the closest is '%s'", base,
                           lc_strings_closest(&suite->builds, base));
  suite->threshold = threshold;
  bool shares_any = false;
  for (size_t build = 0; build < suite->builds.count; build++) {
    judge_build(suite, build);
    shares_any |= build != suite->base && !isnan(suite->standings[build].geometric_mean);
  }
  if (!shares_any)
    return lc_error_format("no other build has a result for a benchmark that '%s' has one for; "
                           "choose another --base, or give the benchmarks the same names",
                           suite->builds.items[suite->base]);
  LC_SORT(suite->regressions, compare_regressions);
  return NULL;
}
