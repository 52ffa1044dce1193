// The report's figures as data tables, which all its formats show.
#pragma once

#include "render/format/data_table.h"
#include "report/report.h"

// Each is given an empty table.
typedef void lc_report_table_fn(struct lc_data_table *table, const struct lc_report *report);

// run_tables.c. The first three are records.
lc_report_table_fn lc_experiment_record, lc_metrics_record, lc_balance_record;
lc_report_table_fn lc_actions_table, lc_checks_table, lc_threads_table, lc_processes_table;
// time_tables.c
lc_report_table_fn lc_categories_table, lc_modules_table, lc_functions_table, lc_buckets_table;
// loop_tables.c
lc_report_table_fn lc_hot_loops_table, lc_binary_loops_table, lc_issues_table;
lc_report_table_fn lc_potentials_table, lc_gain_steps_table;
void lc_own_issues_table(struct lc_data_table *table, const struct lc_hot_loop *hot);

// The data table that JSON has under `key`, or NULL.
lc_report_table_fn *lc_report_table_named(const char *key);
struct lc_strings lc_report_table_names(struct lc_arena *arena);

// "exec: 12.3 s on 2 ranks and 4 threads"
const char *lc_wording_run(const struct lc_report *report, struct lc_arena *arena);
// "It takes 7.1 cycles per iteration ...", of a loop that waits.
const char *lc_wording_wait(const struct lc_hot_loop *hot, struct lc_arena *arena);
// "a.c:1, b.c:2, c.c:3 and 5 more"
const char *lc_wording_subject(const struct lc_action *action, struct lc_arena *arena);
// Its parts between the names of loops: what comes first, and what follows the loop `at`.
const char *lc_wording_topic(const struct lc_action *action, struct lc_arena *arena);
const char *lc_wording_separator(const struct lc_action *action, size_t at, struct lc_arena *arena);
// Its reason, then its caveats.
const char *lc_wording_action_grounds(const struct lc_action *action, struct lc_arena *arena);
// Why the gain of a capped action is capped.
const char *lc_wording_cap(const struct lc_action *action, struct lc_arena *arena);
// "27", "26.5", "~2000" or "<=64"; NULL if it is not known.
const char *lc_wording_trip_count(const struct lc_trips *trips, struct lc_arena *arena);
// Where a link to the loop leads; NULL if the HTML page does not have its analysis.
const char *lc_link_to(const struct lc_report *report, const struct lc_hot_loop *hot);
