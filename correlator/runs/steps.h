// The steps that fill in a comparison of runs, in the order that they run. Each has a file of its
// own.
#pragma once

#include "runs/options.h"

// inputs.c: each run with its report, in order. Until they are pooled, the steps take each
// recording for a run.
LC_MUST_CHECK struct lc_error *
lc_runs_read(struct lc_runs *runs, const struct lc_runs_options *options, struct lc_notes *notes);
// modules.c
void lc_runs_group_modules(struct lc_runs *runs);
// functions.c, loops.c and regions.c: the rows, and which of them each sample counts for.
void lc_runs_add_functions(struct lc_runs *runs);
LC_MUST_CHECK struct lc_error *lc_runs_add_loops(struct lc_runs *runs);
LC_MUST_CHECK struct lc_error *lc_runs_add_regions(struct lc_runs *runs);
// times.c: each row's time in each run.
LC_MUST_CHECK struct lc_error *lc_runs_add_times(struct lc_runs *runs);
// pool.c: the mean and the spread of each time over a run's recordings.
LC_MUST_CHECK struct lc_error *lc_runs_pool(struct lc_runs *runs);
// ratios.c: each time against the base's.
void lc_runs_add_ratios(struct lc_runs *runs);
// work.c: the work of each loop and run, and from that the kind of scaling unless it is `given`.
void lc_runs_add_work(struct lc_runs *runs, enum lc_scaling given);
// losses.c: for a scaling series.
void lc_runs_add_losses(struct lc_runs *runs);
// warnings.c: once the rows are in order.
void lc_runs_add_warnings(struct lc_runs *runs);
