// The steps that fill in a report, in the order that they run. Each has a file of its own.
#pragma once

#include "report/report.h"

// functions.c: functions and categories.
void lc_report_add_functions(struct lc_report *report, struct lc_report_module *module);
// loops.c: hot loops and their binary loops; the first `detailed` of them get their detail.
LC_MUST_CHECK struct lc_error *lc_report_add_loops(struct lc_report *report, size_t detailed);
// accounts.c: the loops' accounts beside their measured time.
void lc_report_add_accounts(struct lc_report *report);
// balance.c
LC_MUST_CHECK struct lc_error *lc_report_add_balance(struct lc_report *report);
// totals.c: buckets, and the figures that sum over functions or loops.
void lc_report_add_totals(struct lc_report *report);
// roofline.c, potentials.c, actions.c and run_quality.c
void lc_report_add_roofline(struct lc_report *report);
void lc_report_add_potentials(struct lc_report *report);
void lc_report_add_actions(struct lc_report *report);
void lc_report_add_checks(struct lc_report *report);

// accounts.c: the percentage of the run that one part of a loop with an account takes.
double lc_coverage_of_part(const struct lc_hot_loop *hot, enum lc_part part);
// The share of its modelled cycles that is left if the core's shrink to `core_share` of what they
// are, and its mispredictions take `fewer_cycles`. A faster core hides less of the transfers.
double lc_share_left_by(const struct lc_hot_loop *hot, double core_share, double fewer_cycles);
// compilation.c
struct lc_build_facts lc_compilation_of(const struct lc_module *module, uint32_t function,
                                        struct lc_arena *arena);

// Where the module keeps the function that holds `address`.
struct lc_report_function **lc_report_function_at(const struct lc_report_module *module,
                                                  uint64_t address);

static inline double lc_report_coverage(const struct lc_report *report, double seconds) {
  return 100 * seconds / report->profile->seconds;
}

// Amdahl's law, for a coverage that is saved.
static inline double lc_speedup_from(const struct lc_report *report, double saving) {
  return 100 / (100 - LC_MIN(saving * report->sampled_share, 99.9));
}
