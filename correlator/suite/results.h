// A benchmark suite's results: a table of benchmarks by builds, which the readers fill.
#pragma once

#include "base/file.h"
#include "base/verdict.h"

#include <jansson.h>

enum { LC_MAX_BUILDS = 100, LC_MAX_BENCHMARKS = 5000 };

struct lc_score {
  double value; // 0 if the build has none
  double error; // the mean's relative standard error; 0 if the harness gives none
  size_t runs;  // 0 if the harness does not say, or makes one run as a rule
  double
      rounding; // the most that printing or a coarse clock may have changed it by, relative to it
  const char *hash; // of the executable, or NULL

  // Set by lc_suite_compare. The ratio is of times, whichever way the unit runs: above 1 is slower
  // than the base. It is NaN if either has no value.
  double ratio;
  enum lc_verdict verdict;
};

struct lc_benchmark {
  const char *name;
  const char *unit; // NULL if it cannot be told from the name
  bool higher_is_better;
  struct lc_score *scores; // for each build
};

struct lc_build_summary {
  double geometric_mean;                // of the ratios; NaN if there is none
  size_t verdicts[LC_VERDICT_SAME + 1]; // how many of each
};

struct lc_regression {
  const struct lc_benchmark *benchmark;
  size_t build;
};

struct lc_suite {
  struct lc_arena *arena;
  struct lc_notes *notes;
  const char *metric; // as the harness names it; NULL for the run time
  struct lc_strings builds;
  LC_ARRAY(struct lc_benchmark *) benchmarks;

  // Set by lc_suite_compare.
  size_t base;
  double threshold; // percent
  struct lc_build_summary summaries[LC_MAX_BUILDS];
  LC_ARRAY(struct lc_regression) regressions; // worst first
};

struct lc_results_file {
  const char *path;
  struct lc_text text;
  size_t build; // counts from 0; files with the same number hold repeated runs of one build
  json_t *json; // set while lc_suite_read runs, if the text is JSON
};

struct lc_results_files {
  LC_ARRAY_FIELDS(struct lc_results_file);
};

// The index of the build with this name; the number of builds if there is none.
size_t lc_suite_find_build(const struct lc_suite *suite, const char *name);
// Adds `name` to `seen`, and returns it; but as "NAME #2" the second time.
const char *lc_suite_number_name(const char *name, struct lc_strings *seen, struct lc_arena *arena);
// Builds keep the order in which they are first added.
LC_MUST_CHECK struct lc_error *lc_suite_add_build(struct lc_suite *suite, const char *build);
// Puts a score under the first benchmark of this name that lacks one for the build.
LC_MUST_CHECK struct lc_error *lc_suite_add(struct lc_suite *suite, const char *name,
                                            const char *unit, bool higher_is_better,
                                            const char *build, struct lc_score score);
