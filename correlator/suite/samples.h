// The measurements of harnesses whose files each hold one build, and their pooling into scores.
#pragma once

#include "suite/results.h"

// One run of a benchmark, or the summary of several.
struct lc_suite_sample {
  const char *name;
  const char *metric; // the harness's name for what was measured
  const char *unit;   // or NULL
  double seconds;     // in one unit, where that may differ from file to file; else 0
  double mean, deviation;
  size_t runs;       // 0 if the benchmark failed
  double resolution; // of the clock, in the unit; 0 if it is fine enough
  const char *hash;  // of the executable, or NULL
  size_t build;      // set by lc_suite_samples_add
};

struct lc_suite_samples {
  struct lc_suite *suite;
  const struct lc_results_file *file; // that is being read
  struct lc_strings metrics;          // that were seen, for an error to suggest
  LC_ARRAY_FIELDS(struct lc_suite_sample);
};

typedef struct lc_error *lc_samples_reader(struct lc_suite_samples *samples, json_t *root);

// A number, or a string that holds one, as LNT allows; else NaN.
double lc_suite_number(const json_t *value);
// Whether the user asked for this metric, or asked for none and it is one of `defaults`.
bool lc_suite_samples_want(struct lc_suite_samples *samples, const char *metric,
                           const char *defaults);
// Copies the sample's strings.
void lc_suite_samples_add(struct lc_suite_samples *samples, struct lc_suite_sample sample);
// One run of a test of the LLVM test-suite, as lit or LNT reports it.
struct lc_suite_sample lc_test_suite_sample(const char *name, const char *metric, double value,
                                            const char *hash);
// Reads each file, and gives each build a score for each benchmark.
LC_MUST_CHECK struct lc_error *lc_suite_read_samples(struct lc_suite *suite,
                                                     const struct lc_results_files *files,
                                                     lc_samples_reader *read);
