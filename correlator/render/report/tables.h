// The report's figures as sheets, which all its formats show.
#pragma once

#include "render/format/data_table.h"
#include "report/report.h"

typedef struct lc_sheet lc_sheet_maker(const struct lc_report *report, struct lc_arena *arena);

// run_sheets.c. The first three are records.
lc_sheet_maker lc_experiment_record, lc_metrics_record, lc_balance_record;
lc_sheet_maker lc_actions_sheet, lc_checks_sheet, lc_threads_sheet, lc_processes_sheet;
// time_sheets.c
lc_sheet_maker lc_categories_sheet, lc_modules_sheet, lc_functions_sheet, lc_buckets_sheet;
// loop_sheets.c
lc_sheet_maker lc_hot_loops_sheet, lc_copies_sheet, lc_issues_sheet;
lc_sheet_maker lc_potentials_sheet, lc_gain_steps_sheet;
struct lc_sheet lc_own_issues_sheet(const struct lc_hot_loop *hot, struct lc_arena *arena);

// The sheet that JSON has under `key`, or NULL.
lc_sheet_maker *lc_report_sheet_named(const char *key);
struct lc_strings lc_report_sheet_names(struct lc_arena *arena);

// "exec: 12.3 s on 2 ranks and 4 threads"
const char *lc_phrase_run(const struct lc_report *report, struct lc_arena *arena);
// "It takes 7.1 cycles per iteration ..."; NULL unless the loop waits.
const char *lc_phrase_wait(const struct lc_hot_loop *hot, struct lc_arena *arena);
// "a.c:1, b.c:2, c.c:3 and 5 more"
const char *lc_phrase_subject(const struct lc_action *action, struct lc_arena *arena);
// Its parts between the names of loops: what comes first, and what follows the loop `at`.
const char *lc_phrase_topic(const struct lc_action *action, struct lc_arena *arena);
const char *lc_phrase_joint(const struct lc_action *action, size_t at, struct lc_arena *arena);
// Its reason, then what to mind.
const char *lc_phrase_action_grounds(const struct lc_action *action, struct lc_arena *arena);
// Why an action's gain is capped; NULL if it is not.
const char *lc_phrase_cap(const struct lc_action *action, struct lc_arena *arena);
// "27", "26.5", "~2000" or "<=64"; NULL if it is not known.
const char *lc_phrase_trip_count(const struct lc_trips *trips, struct lc_arena *arena);
// Where a link to the loop leads; NULL if the HTML page does not have its analysis.
const char *lc_link_to(const struct lc_report *report, const struct lc_hot_loop *hot);
