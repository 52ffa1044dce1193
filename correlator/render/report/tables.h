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
// account_tables.c
lc_report_table_fn lc_accounts_table, lc_roofline_record, lc_roofline_loops_table;

struct lc_report_table {
  const char *key; // in JSON and for --csv
  lc_report_table_fn *fill;
};

// json.c. The last has no key.
extern const struct lc_report_table lc_report_tables[];

// "exec: 12.3 s on 2 ranks and 4 threads"
const char *lc_wording_run(const struct lc_report *report, struct lc_arena *arena);
// "memory", "core: dependency" or "unknown"; NULL if the loop has no account.
const char *lc_wording_limit(const struct lc_hot_loop *hot, struct lc_arena *arena);
// Explains the mark on a loop's lc_joint_cycles.
extern const char lc_joint_footnote[];
// Its finding, then its advice.
const char *lc_wording_check(const struct lc_quality_check *check, struct lc_arena *arena);
// Where the roofline's ceilings come from, and which loops have no dot.
const char *lc_wording_roofline(const struct lc_report *report, struct lc_arena *arena);
// "1.25x", or "?"
const char *lc_wording_speedup(const struct lc_action *action, struct lc_arena *arena);
// "a.c:1, b.c:2, c.c:3 and 5 more", with at most `named` loops
const char *lc_wording_subject(const struct lc_action *action, size_t named,
                               struct lc_arena *arena);
// Its parts between the names of loops: what follows the action's own subject, and the loop `at`.
const char *lc_wording_after_subject(const struct lc_action *action);
const char *lc_wording_separator(const struct lc_action *action, size_t at, size_t named,
                                 struct lc_arena *arena);
// Its first loop's gain, its reason, then its caveats.
const char *lc_wording_action_grounds(const struct lc_action *action, struct lc_arena *arena);
// "27", "26.5", "~2000" or "<=64"; NULL if it is not known.
const char *lc_wording_trip_count(const struct lc_trips *trips, struct lc_arena *arena);

struct lc_time_share {
  const char *key;
  double coverage;
  const char *label; // "memory 25%"
};

struct lc_time_shares {
  LC_ARRAY_FIELDS(struct lc_time_share);
};

// The whole run: the parts of the loops' accounts, the other loops, and the rest. A share that
// would read as 0% is left out.
struct lc_time_shares lc_time_shares_of(const struct lc_report *report, struct lc_arena *arena);
