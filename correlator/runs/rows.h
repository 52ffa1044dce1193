// What the steps share in making rows.
#pragma once

#include "base/map.h"
#include "runs/runs.h"

// Appends a copy of `row` that has no time in any run.
struct lc_runs_row *lc_rows_add(struct lc_runs *runs, struct lc_runs_rows *rows,
                                struct lc_runs_row row);
// Where the map keeps the row for a key; it holds NULL at first.
struct lc_runs_row **lc_row_slot(struct lc_map *map, const char *key, struct lc_arena *arena);

// Tells a module's build from all others.
const char *lc_build_key(const struct lc_run_module *module);
// The module's sampled addresses within a range, as indices from `first` up to `end`.
struct lc_sample_span {
  size_t first, end;
};
struct lc_sample_span lc_sample_span_of(const struct lc_run_module *module, struct lc_range range);
// Those of one sampled address in a function; NULL if it has no samples.
struct lc_sample_rows *lc_rows_of_function(const struct lc_run_module *module, uint32_t function);

// The function that a symbol was made from, demangled: "f" for f.constprop.0 and f.omp_outlined.2.
const char *lc_source_function_name(const char *symbol, struct lc_arena *arena);
// Tells a loop from all others, by its build and the first of its binary loops.
const char *lc_loop_key(const struct lc_run_module *module, const struct lc_loop_results *loops,
                        struct lc_arena *arena);

// In standard errors. Three, as a table has hundreds of rows that could each mislead.
#define LC_SAMPLING_ERRORS 3.0

// Of a ratio with the interval that the noise allows, if `samples` are enough for one.
enum lc_verdict lc_sampled_verdict(double ratio, struct lc_interval interval, double samples,
                                   double threshold);
// Of a run's wall time against the ratio that is `expected`. It has an interval only from repeats.
enum lc_verdict lc_wall_verdict(const struct lc_time_ratio *change, double expected,
                                double threshold);

bool lc_row_is_kernel(const struct lc_runs_row *row);
