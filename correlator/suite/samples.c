// The samples of one benchmark and one build are repeated runs, whether one file holds them or
// several. Their score is the mean, with the standard error that the pooled variance gives.
//
// Say one file sums up 3 runs as 10 +- 1, and another has one run of 14. The mean is 11, and the
// squares about it add up to 2 * 1 + 3 * 1 + 9 = 14. So the variance is 14 / 3, and the standard
// error 1.08.
#include "suite/samples.h"

#include "base/file.h"
#include "base/position.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

// The test-suite reports user time, which the kernel splits from system time by its ticks.
static const double tick_seconds = 0.005;

static const struct metric {
  const char *patterns, *unit;
  bool higher_is_better, is_exact;
} known_metrics[] = {
    {"*_time", .unit = "s"},
    {"score", .higher_is_better = true},
    {"*_per_second", .unit = "/s", .higher_is_better = true},
    {"size size.* code_size size_bytes", .unit = "bytes", .is_exact = true},
    {"*mem_bytes max_bytes_used", .unit = "bytes"},
};

// NULL if it is not known which way is better.
static const struct metric *find_metric(const char *name) {
  for (size_t i = 0; i < LC_COUNT_OF(known_metrics); i++)
    if (lc_text_matches(name, known_metrics[i].patterns))
      return &known_metrics[i];
  return NULL;
}

double lc_suite_number(const json_t *value) {
  const char *text = json_string_value(value);
  if (!text)
    return json_is_number(value) ? json_number_value(value) : NAN;
  char *end;
  double number = strtod(text, &end);
  return *text && !*end ? number : NAN;
}

bool lc_suite_samples_want(struct lc_suite_samples *samples, const char *metric,
                           const char *defaults) {
  struct lc_suite *suite = samples->suite;
  if (!find_metric(metric))
    return false;
  if (!lc_strings_contain(&samples->metrics, metric))
    LC_PUSH(suite->arena, &samples->metrics, lc_arena_strdup(suite->arena, metric));
  return suite->metric ? lc_text_equal(metric, suite->metric) : lc_text_matches(metric, defaults);
}

void lc_suite_samples_add(struct lc_suite_samples *samples, struct lc_suite_sample sample) {
  struct lc_arena *arena = samples->suite->arena;
  const char **texts[] = {&sample.name, &sample.metric, &sample.unit, &sample.hash};
  for (size_t i = 0; i < LC_COUNT_OF(texts); i++)
    if (*texts[i])
      *texts[i] = lc_arena_strdup(arena, *texts[i]);
  sample.build = samples->file->build;
  LC_PUSH(arena, samples, sample);
}

// A microbenchmark is named "FILE.test:NAME". Its time is Google Benchmark's, less the unit.
struct lc_suite_sample lc_test_suite_sample(const char *name, const char *metric, double value,
                                            const char *hash) {
  struct lc_suite_sample sample = {name, metric, .mean = value, .runs = 1};
  if (lc_text_matches(metric, "exec_time execution_time score"))
    sample.hash = hash;
  if (!strstr(name, ".test:"))
    sample.unit = find_metric(metric)->unit;
  if (lc_text_equal(sample.unit, "s"))
    sample.resolution = tick_seconds;
  return sample;
}

static const char *common_start(const struct lc_results_files *files, size_t build,
                                struct lc_arena *arena) {
  struct lc_strings paths = {0};
  LC_EACH (file, *files)
    if (file->build == build)
      LC_PUSH(arena, &paths, file->path);
  char *start = lc_paths_common_start(arena, &paths);
  if (lc_text_ends_with(start, ".json"))
    start[strlen(start) - strlen(".json")] = '\0';
  return *start ? start : lc_arena_printf(arena, "build %zu", build + 1);
}

// Builds go by the last part of their paths, if that tells them all apart.
static struct lc_error *name_builds(struct lc_suite *suite, const struct lc_results_files *files) {
  struct lc_strings paths = {0}, names = {0}, seen = {0};
  bool clashes = false;
  for (size_t build = 0; build <= LC_LAST(*files).build; build++) {
    LC_PUSH(suite->arena, &paths, common_start(files, build, suite->arena));
    clashes |= lc_strings_contain(&names, lc_path_name(LC_LAST(paths)));
    LC_PUSH(suite->arena, &names, lc_path_name(LC_LAST(paths)));
  }
  LC_EACH (name, *(clashes ? &paths : &names)) {
    const char *unique = *name;
    do
      unique = lc_suite_number_name(unique, &seen, suite->arena);
    while (lc_strings_contain(&suite->builds, unique));
    LC_TRY(lc_suite_add_build(suite, unique));
  }
  return NULL;
}

// A benchmark's samples come together, by build. Numbers in names go by their values.
static int compare_samples(const void *left, const void *right) {
  const struct lc_suite_sample *a = left, *b = right;
  int order = strverscmp(a->name, b->name);
  return order ? order : LC_COMPARE(a->build, b->build);
}

struct span {
  const struct lc_suite_sample *items;
  size_t count;
};

// The sample that sets a benchmark's metric and unit; NULL if all failed. A score stands in only
// where no build has a time.
static const struct lc_suite_sample *find_reference(struct span samples) {
  const struct lc_suite_sample *found = NULL;
  LC_EACH (sample, samples)
    if (sample->runs && (!found || (lc_text_equal(found->metric, "score") &&
                                    !lc_text_equal(sample->metric, "score"))))
      found = sample;
  return found;
}

static bool has_failed(struct span samples, size_t build) {
  LC_EACH (sample, samples)
    if (sample->build == build && !sample->runs)
      return true;
  return false;
}

// By Chan's update of the mean and the sum of squares.
static struct lc_score pool(struct span samples, size_t build,
                            const struct lc_suite_sample *reference) {
  struct lc_score score = {0};
  double squares = 0;
  LC_EACH (sample, samples) {
    if (sample->build != build || !lc_text_equal(sample->metric, reference->metric))
      continue;
    double scale = reference->seconds ? sample->seconds / reference->seconds : 1;
    double step = scale * sample->mean - score.value, before = score.runs;
    score.runs += sample->runs;
    score.value += step * sample->runs / score.runs;
    squares += pow(scale * sample->deviation, 2) * (sample->runs - 1) +
               step * step * before * sample->runs / score.runs;
    score.hash = sample->hash;
  }
  if (!(score.value > 0) || !isfinite(score.value + squares))
    return (struct lc_score){0};
  if (squares)
    score.error = sqrt(squares / (score.runs - 1) / score.runs) / score.value;
  else // the runs show no spread
    score.rounding = fmin(reference->resolution / score.value, 1);
  if (score.runs == 1)
    score.runs = 0;
  return score;
}

struct tally {
  struct lc_strings failed[LC_MAX_BUILDS];
  bool has_single_runs;
};

static void add_benchmark(struct lc_suite *suite, struct span samples, struct tally *tally) {
  const struct lc_suite_sample *reference = find_reference(samples);
  const struct metric *metric = reference ? find_metric(reference->metric) : NULL;
  struct lc_score *scores = LC_NEW(suite->arena, struct lc_score, suite->builds.count);
  bool has_any = false;
  for (size_t build = 0; build < suite->builds.count; build++) {
    if (has_failed(samples, build))
      LC_PUSH(suite->arena, &tally->failed[build], samples.items->name);
    else if (metric)
      scores[build] = pool(samples, build, reference);
    if (!metric || !scores[build].value)
      continue;
    has_any = true;
    tally->has_single_runs |= !scores[build].runs && !metric->is_exact;
  }
  if (!has_any)
    return;
  struct lc_benchmark *added = LC_NEW(suite->arena, struct lc_benchmark, 1);
  *added =
      (struct lc_benchmark){reference->name, reference->unit, metric->higher_is_better, scores};
  LC_PUSH(suite->arena, &suite->benchmarks, added);
}

static void add_benchmarks(struct lc_suite *suite, struct lc_suite_samples *samples) {
  struct tally tally = {0};
  LC_SORT(*samples, compare_samples);
  for (size_t first = 0, end = 0; first < samples->count; first = end) {
    while (end < samples->count &&
           lc_text_equal(samples->items[end].name, samples->items[first].name))
      end++;
    add_benchmark(suite, (struct span){samples->items + first, end - first}, &tally);
  }
  for (size_t build = 0; build < suite->builds.count; build++) {
    struct lc_strings failed = tally.failed[build];
    if (failed.count == 1)
      lc_notes_add(suite->notes, "'%s' failed in %s, and is left out", failed.items[0],
                   suite->builds.items[build]);
    else if (failed.count)
      lc_notes_add(suite->notes, "'%s' and %zu more failed in %s, and are left out",
                   failed.items[0], failed.count - 1, suite->builds.items[build]);
  }
  if (tally.has_single_runs)
    lc_notes_add(suite->notes, "some benchmarks ran once, so a change may be noise; repeat them, "
                               "and give the files as in `a1.json a2.json vs b1.json b2.json`");
}

static struct lc_error *lacks_metric(const struct lc_suite_samples *samples) {
  const struct lc_suite *suite = samples->suite;
  const char *path = samples->file->path, *wanted = suite->metric ? suite->metric : "run time";
  if (!samples->metrics.count)
    return lc_error_format("%s has no %s, nor any other metric; see that its benchmarks ran", path,
                           wanted);
  return lc_error_format("%s has no %s to compare; --metric takes %s", path, wanted,
                         lc_strings_join(suite->arena, &samples->metrics, ", "));
}

struct lc_error *lc_suite_read_samples(struct lc_suite *suite, const struct lc_results_files *files,
                                       lc_samples_reader *read) {
  LC_TRY(name_builds(suite, files));
  struct lc_suite_samples samples = {.suite = suite};
  LC_EACH (file, *files) {
    size_t before = samples.count;
    samples.file = file;
    samples.metrics.count = 0;
    LC_TRY(read(&samples, file->json));
    bool has_value = false;
    for (size_t i = before; i < samples.count; i++)
      has_value |= samples.items[i].runs > 0;
    if (!has_value && (samples.count == before || samples.metrics.count))
      return lacks_metric(&samples);
  }
  add_benchmarks(suite, &samples);
  return NULL;
}
