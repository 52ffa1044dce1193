// Reads what Google Benchmark writes: a row for each repetition of a benchmark, then rows of
// aggregates such as the mean. Repetitions are the samples. Where only aggregates were reported,
// the mean and the standard deviation stand for them.
#include "suite/google_benchmark.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { MAX_REPETITIONS = 1000000 };

struct row {
  json_t *json;
  const char *name;      // of the benchmark
  const char *aggregate; // or NULL
};

static const char *text_of(const json_t *row, const char *key) {
  return json_string_value(json_object_get(row, key));
}

static double number_of(const json_t *row, const char *key) {
  return lc_suite_number(json_object_get(row, key));
}

// Before version 1.5, only a suffix of its name tells an aggregate.
static struct row parse_row(json_t *json, struct lc_arena *arena) {
  struct row row = {json, text_of(json, "run_name"), text_of(json, "aggregate_name")};
  if (row.name)
    return row;
  row.name = text_of(json, "name");
  if (lc_text_matches(row.name, "*_mean *_median *_stddev *_cv *_BigO *_RMS")) {
    row.aggregate = strrchr(row.name, '_') + 1;
    row.name = lc_arena_strndup(arena, row.name, row.aggregate - 1 - row.name);
  }
  return row;
}

// Two benchmarks may be registered under one name; the second becomes "NAME #2". `known` maps each
// name to the places at which it was registered, and those to their numbers.
static const char *unique_name(json_t *known, const struct row *row, struct lc_arena *arena) {
  if (!json_object_get(known, row->name))
    json_object_set_new_nocheck(known, row->name, json_object());
  json_t *places = json_object_get(known, row->name);
  const char *place = lc_arena_printf(arena, "%g %g", number_of(row->json, "family_index"),
                                      number_of(row->json, "per_family_instance_index"));
  if (!json_object_get(places, place))
    json_object_set_new(places, place, json_integer((json_int_t)json_object_size(places) + 1));
  json_int_t number = json_integer_value(json_object_get(places, place));
  return number > 1 ? lc_arena_printf(arena, "%s #%d", row->name, (int)number) : row->name;
}

// The library judges a benchmark by its CPU time, unless it asks for another clock.
static const char *wanted_metric(struct lc_suite_samples *samples, const struct row *row) {
  bool is_real = lc_text_matches(row->name, "*/real_time* */manual_time*");
  const char *metric, *wanted = NULL;
  json_t *value;
  json_object_foreach(row->json, metric, value) {
    if (!isnan(lc_suite_number(value)) &&
        lc_text_matches(metric, "cpu_time real_time *_per_second max_bytes_used") &&
        lc_suite_samples_want(samples, metric, is_real ? "real_time" : "cpu_time"))
      wanted = metric;
  }
  return wanted;
}

static struct lc_error *set_unit(struct lc_suite_sample *sample, const struct row *row,
                                 const char *path) {
  static const char *const units[] = {"s", "ms", "us", "ns"};
  if (!lc_text_ends_with(sample->metric, "_time"))
    return NULL;
  sample->unit = text_of(row->json, "time_unit");
  for (size_t i = 0; i < LC_COUNT_OF(units); i++)
    if (lc_text_equal(sample->unit, units[i]))
      sample->seconds = pow(1e-3, i);
  if (!sample->seconds)
    return lc_error_format("'%s' in %s lacks a \"time_unit\" of s, ms, us or ns", row->name, path);
  return NULL;
}

// `seen` maps the benchmarks that have samples to true, or to the index of their mean's sample.
static struct lc_error *read_row(struct lc_suite_samples *samples, const struct row *row,
                                 json_t *seen) {
  if (json_is_true(json_object_get(row->json, "error_occurred"))) {
    lc_suite_samples_add(samples, (struct lc_suite_sample){.name = row->name});
    return NULL;
  }
  const char *metric = wanted_metric(samples, row);
  if (!metric || json_is_true(json_object_get(row->json, "skipped")))
    return NULL;
  struct lc_suite_sample sample = {row->name, metric, .mean = number_of(row->json, metric),
                                   .runs = 1};
  LC_TRY(set_unit(&sample, row, samples->file->path));
  const json_t *earlier = json_object_get(seen, row->name);
  if (!row->aggregate) {
    json_object_set_new_nocheck(seen, row->name, json_true());
    lc_suite_samples_add(samples, sample);
  } else if (lc_text_equal(row->aggregate, "mean") && !earlier) {
    json_object_set_new_nocheck(seen, row->name, json_integer((json_int_t)samples->count));
    lc_suite_samples_add(samples, sample);
  } else if (lc_text_equal(row->aggregate, "stddev") && json_is_integer(earlier)) {
    struct lc_suite_sample *mean = &samples->items[json_integer_value(earlier)];
    mean->deviation = sample.mean;
    mean->runs = fmin(fmax(number_of(row->json, "repetitions"), 2), MAX_REPETITIONS);
  }
  return NULL;
}

struct lc_error *lc_suite_read_google_benchmark(struct lc_suite_samples *samples, json_t *root) {
  LC_SCRATCH(scratch);
  json_auto_t *known = json_object();
  json_auto_t *seen = json_object();
  size_t index;
  json_t *json;
  json_array_foreach(json_object_get(root, "benchmarks"), index, json) {
    struct row row = parse_row(json, &scratch);
    if (!row.name)
      return lc_error_format("benchmark %zu of %s lacks a \"name\"; give what --benchmark_out "
                             "writes",
                             index + 1, samples->file->path);
    row.name = unique_name(known, &row, &scratch);
    LC_TRY(read_row(samples, &row, seen));
  }
  return NULL;
}
