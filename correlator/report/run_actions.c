// The candidate actions that only the whole run shows: uneven threads, and time in libraries or the
// kernel. None has an exact edit, so their gains are upper bounds.
#include "base/text.h"
#include "report/candidates.h"

#include <math.h>

static const double min_caller_share = 0.02; // of a library's time, to be named as its caller

// `uneven` is the percentage of the busiest thread's time that even work would save.
static const char *action_against_imbalance(const struct lc_balance *balance, double uneven) {
  if (100 * (1 - 1 / balance->process_imbalance) >= uneven / 2)
    return "divide the data more evenly among the processes";
  if (balance->serial_share >= uneven / 2)
    return "parallelize the functions that only some threads run";
  return "deal the work out more evenly, as with `schedule(dynamic)`, and shorten the serial parts";
}

static void add_parallelism(struct lc_action_candidates *candidates) {
  const struct lc_balance *balance = &candidates->report->balance;
  if (balance->team_size < 2)
    return;
  struct lc_arena *arena = candidates->arena;
  double uneven = 100 * (balance->max_work - balance->mean_work) / balance->max_seconds;
  struct lc_action imbalance = {
      .kind = "load-imbalance", .subject = "load balance", .coverage = NAN};
  imbalance.action = action_against_imbalance(balance, uneven);
  imbalance.reason = lc_arena_printf(
      arena, "The busiest of %zu threads works for %.2f s, and the mean one for %.2f s.",
      balance->team_size, balance->max_work, balance->mean_work);
  lc_action_candidates_add_bound(candidates, imbalance, uneven);

  double waiting = 100 * (1 - balance->max_work / balance->max_seconds);
  struct lc_action overhead = {
      .kind = "runtime-overhead", .subject = "parallel runtimes", .coverage = NAN};
  overhead.action = "synchronize less often, and give each thread a core of its own";
  overhead.reason = lc_arena_printf(
      arena, "%.0f%% of the busiest thread's time would stay in them even with evenly shared work.",
      waiting);
  lc_action_candidates_add_bound(candidates, overhead, waiting);
}

static bool calls_into(const struct lc_hot_loop *hot, enum lc_category category) {
  LC_EACH (loop, hot->loops) {
    const struct lc_loop_activity *activity = &(*loop)->profile.activity;
    if (!activity->samples && !(activity->callee_seconds > 0))
      continue;
    LC_EACH (call, (*loop)->cost.calls)
      if (call->symbol && lc_symbol_category(call->symbol, LC_CATEGORY_LIBRARY) == category)
        return true;
  }
  return false;
}

static int compare_callers(const void *left, const void *right) {
  const struct lc_hot_loop *const *a = left, *const *b = right;
  return LC_COMPARE((*b)->profile.callee_seconds, (*a)->profile.callee_seconds);
}

// Without frame pointers, little of a library's time is traced to its callers. Then the loops that
// call it go by their own time.
static struct lc_hot_loops callers_of(struct lc_report *report, enum lc_category category) {
  double seconds = report->categories[category] / 100 * report->profile->seconds, traced = 0;
  LC_EACH (hot, report->hot_loops)
    traced += calls_into(hot, category) ? hot->profile.callee_seconds : 0;
  bool is_traced = traced > seconds / 2;
  struct lc_hot_loops callers = {0};
  LC_EACH (hot, report->hot_loops)
    if ((is_traced ? hot->profile.callee_seconds : hot->profile.seconds) >=
            min_caller_share * seconds &&
        calls_into(hot, category))
      lc_hot_loops_add_once(&callers, hot, &report->arena);
  if (is_traced)
    LC_SORT(callers, compare_callers);
  return callers;
}

// The flags that would vectorize a loop's math calls with its compiler; NULL if none are known.
static const char *flags_for_calls(const struct lc_hot_loop *hot, struct lc_arena *arena) {
  struct lc_findings findings = lc_findings_of_loops(&hot->loops, arena);
  LC_EACH (finding, findings)
    if (lc_text_equal(finding->kind, "call") && finding->changes_rounding)
      return finding->action;
  return NULL;
}

static void add_library(struct lc_action_candidates *candidates, enum lc_category category,
                        const char *kind, const char *action) {
  struct lc_report *report = candidates->report;
  LC_EACH (place, report->functions) {
    const struct lc_report_function *hottest = *place;
    if (hottest->category != category)
      continue;
    struct lc_hot_loops callers = callers_of(report, category);
    const char *flags = category == LC_CATEGORY_MATH && callers.count
                            ? flags_for_calls(callers.items[0], candidates->arena)
                            : NULL;
    const char *name = hottest->name ? hottest->name : lc_path_name(hottest->module->path);
    struct lc_action bound = {kind,
                              callers,
                              lc_category_names[category].label,
                              .action = flags ? flags : action,
                              .coverage = report->categories[category],
                              .changes_rounding = flags};
    bound.reason = lc_arena_printf(candidates->arena, "The largest part is in %s.", name);
    lc_action_candidates_add_bound(candidates, bound, bound.coverage);
    return;
  }
}

static void add_kernel(struct lc_action_candidates *candidates) {
  const struct lc_report *report = candidates->report;
  struct lc_action action = {.kind = "kernel", .subject = "the kernel"};
  action.action = "reuse memory instead of freeing it, use huge pages, and make fewer system calls";
  action.reason = "Its time goes to page faults, system calls and switches between threads.";
  action.coverage = report->kernel_coverage * report->sampled_share;
  lc_action_candidates_add_bound(candidates, action, report->kernel_coverage);
}

void lc_action_candidates_add_run_actions(struct lc_action_candidates *candidates) {
  add_parallelism(candidates);
  add_library(candidates, LC_CATEGORY_MATH, "math-library",
              "hoist calls out of loops, or let the compiler call a vector math library");
  add_library(candidates, LC_CATEGORY_MEMORY, "allocation",
              "allocate outside loops, and reuse the memory");
  add_library(candidates, LC_CATEGORY_STRING, "copying",
              "avoid copying and clearing: swap pointers, or work in place");
  add_library(candidates, LC_CATEGORY_IO, "input-output",
              "read and write less often, in larger blocks and in binary");
  add_kernel(candidates);
}
