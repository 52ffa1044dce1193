// The wording that the formats of a comparison of runs share.
#pragma once

#include "runs/runs.h"

struct lc_loss_name {
  const char *key, *label;
};

// Both are NULL for LC_LOSS_NONE.
extern const struct lc_loss_name lc_loss_names[LC_LOSS_COUNT + 1];

// "strong", "weak" or NULL
const char *lc_scaling_name(enum lc_scaling scaling);
// "gcc is 1.12x slower than clang"
const char *lc_wording_runs_headline(const struct lc_runs *runs, struct lc_arena *arena);
// "1 thread", "4 ranks" or "8 threads in 2 ranks"
const char *lc_wording_workers(const struct lc_run *run, struct lc_arena *arena);
// "1.25x slower", "same" or "within noise"; NULL if there is no ratio.
const char *lc_wording_row_change(const struct lc_row_time *time, struct lc_arena *arena);
// What the noise allows: "+12% to +41%" and "71% to 88%". NULL if that is not known.
const char *lc_wording_change_range(const struct lc_time_ratio *change, struct lc_arena *arena);
const char *lc_wording_efficiency_range(const struct lc_row_time *time, struct lc_arena *arena);
// Of a whole run: the second of those in a scaling series, and else the first.
const char *lc_wording_run_range(const struct lc_runs *runs, const struct lc_run *run,
                                 struct lc_arena *arena);
// "t8 loses 2.1 s against perfect scaling: 1.5 s to serial code and ...", of the last run.
const char *lc_wording_losses(const struct lc_runs *runs, struct lc_arena *arena);
// "ams.c:3672", "region at ams.c:3660" or a function's name.
const char *lc_wording_row(const struct lc_runs_row *row, struct lc_arena *arena);
// What a row loses its time to, or "scales well" and the like; may be NULL.
const char *lc_wording_row_scaling(const struct lc_row_time *time);
// What changed in a row's work and code in one run, and what the model makes of it; may be empty.
const char *lc_wording_code(const struct lc_runs *runs, const struct lc_runs_row *row, size_t at,
                            struct lc_arena *arena);
// "Loops, the largest change first"
const char *lc_wording_rows_title(const struct lc_runs *runs, const char *kind,
                                  const struct lc_runs_rows *rows, struct lc_arena *arena);
