// Reads what `lit -o` writes: a list of tests, each with a result code and the metrics of one run.
// A test's "elapsed" includes checking its output, and is no metric.
#include "suite/lit.h"

#include "base/text.h"

#include <math.h>

static void read_metrics(struct lc_suite_samples *samples, const char *name, json_t *metrics) {
  const char *metric, *hash = json_string_value(json_object_get(metrics, "hash"));
  // Such a program runs each of its microbenchmarks for a set time, however fast they are.
  bool is_harness = json_object_get(metrics, "MicroBenchmarks");
  json_t *value;
  json_object_foreach(metrics, metric, value) {
    if (!isnan(lc_suite_number(value)) && !(is_harness && lc_text_equal(metric, "exec_time")) &&
        lc_suite_samples_want(samples, metric, "exec_time score"))
      lc_suite_samples_add(samples,
                           lc_test_suite_sample(name, metric, lc_suite_number(value), hash));
  }
}

struct lc_error *lc_suite_read_lit(struct lc_suite_samples *samples, json_t *root) {
  size_t index;
  const json_t *test;
  json_array_foreach(json_object_get(root, "tests"), index, test) {
    const char *name = json_string_value(json_object_get(test, "name"));
    const char *code = json_string_value(json_object_get(test, "code"));
    if (!name || !code)
      return lc_error_format("test %zu of %s lacks a \"name\" or a \"code\"; give what `lit -o` "
                             "writes",
                             index + 1, samples->file->path);
    const char *path = lc_text_after(name, "test-suite :: ");
    if (path)
      name = path;
    if (lc_text_matches(code, "PASS FLAKYPASS"))
      read_metrics(samples, name, json_object_get(test, "metrics"));
    else if (!lc_text_matches(code, "UNSUPPORTED SKIPPED EXCLUDED"))
      lc_suite_samples_add(samples, (struct lc_suite_sample){.name = name});
  }
  return NULL;
}
