// The few things most worth doing. The candidates are the findings of the hot loops, and what only
// the whole run shows: waiting loops, uneven threads, time in libraries.
//
// An edit to a loop saves only cycles that the model accounts for, so a loop that mostly waits
// promises little, however much better its code could be.
#include "analysis/report/steps.h"
#include "base/text.h"

#include <math.h>

// Percentages of the run: for an action, and for each further loop that it names.
static const double least_saving = 0.5, least_further_saving = 0.1;
// An upper bound is seldom reached, so it competes with an exact edit at this part of its size.
static const double weight_of_bounds = 0.25;

struct candidate {
  struct lc_action action;
  double saving, uncapped_saving; // percent of the run
};

struct candidates {
  struct lc_report *report;
  struct lc_arena *arena; // the report's
  LC_ARRAY_FIELDS(struct candidate);
};

static double worth_of(const struct candidate *candidate) {
  return candidate->saving * (candidate->action.is_upper_bound ? weight_of_bounds : 1);
}

static int compare_worth(const void *left, const void *right) {
  return LC_COMPARE(worth_of(right), worth_of(left));
}

// The share of its loop's time that a finding can reach.
static double reach_of(const struct lc_finding *finding, const struct lc_hot_loop *hot) {
  if (!finding->saves_memory_time)
    return hot->modelled_share + (finding->saves_mispredictions ? hot->mispredicted_share : 0);
  // Cache misses are in the rest of the time.
  return isnan(hot->slowdown) ? 1 : fmin(1, (1 - hot->modelled_share) / (1 - 1 / finding->gain));
}

static struct candidate from_finding(struct lc_report *report, const struct lc_hot_loop *hot,
                                     const struct lc_finding *finding) {
  double coverage = lc_report_coverage(report, hot->profile.seconds + hot->profile.glue_seconds);
  double saving = coverage * (1 - 1 / finding->gain), reach = reach_of(finding, hot);
  struct lc_action action = {.kind = finding->kind,
                             .action = finding->action,
                             .reason = finding->reason,
                             .caveat = finding->caveat,
                             .coverage = hot->profile.coverage,
                             .is_capped = reach <= 0.5 && !finding->saves_memory_time,
                             .is_upper_bound = finding->is_upper_bound,
                             .changes_rounding = finding->changes_rounding};
  LC_PUSH(&report->arena, &action.loops, hot);
  return (struct candidate){action, saving * reach, saving};
}

static bool share_statement(const struct candidate *left, const struct candidate *right) {
  const struct lc_hot_loop *a = left->action.loops.items[0], *b = right->action.loops.items[0];
  return a == b || (a->source_loop && b->source_loop &&
                    lc_position_equal(a->source_loop->at, b->source_loop->at));
}

static bool share_edit(const struct candidate *a, const struct candidate *b) {
  return lc_text_equal(a->action.action, b->action.action) &&
         lc_text_equal(a->action.caveat, b->action.caveat) &&
         a->action.is_upper_bound == b->action.is_upper_bound;
}

static void absorb(struct candidate *candidate, const struct candidate *other) {
  candidate->saving += other->saving;
  candidate->uncapped_saving += other->uncapped_saving;
  candidate->action.coverage += other->action.coverage;
  candidate->action.changes_rounding |= other->action.changes_rounding;
}

// One edit reaches all inlined copies of a statement.
static void add_finding(struct candidates *findings, struct candidate new) {
  LC_EACH (known, *findings)
    if (share_statement(known, &new) && share_edit(known, &new)) {
      absorb(known, &new);
      return;
    }
  LC_PUSH(findings->arena, findings, new);
}

static struct candidates findings_of(struct lc_report *report) {
  struct candidates findings = {report, .arena = &report->arena};
  LC_EACH (hot, report->hot_loops) {
    struct lc_findings own = lc_findings_of_loops(&hot->loops, findings.arena);
    LC_EACH (finding, own)
      if (finding->gain > 1)
        add_finding(&findings, from_finding(report, hot, finding));
  }
  LC_SORT(findings, compare_worth);
  return findings;
}

// The gains of a statement's findings do not add up, so only its best edit and its best bound
// count.
static bool has_better_rival(const struct candidates *findings, const struct candidate *finding) {
  for (const struct candidate *rival = findings->items; rival < finding; rival++)
    if (share_statement(rival, finding) &&
        rival->action.is_upper_bound == finding->action.is_upper_bound)
      return true;
  return false;
}

static struct candidate *with_same_edit(const struct candidates *candidates,
                                        const struct candidate *finding) {
  for (size_t at = 0; at < candidates->count; at++)
    if (share_edit(&candidates->items[at], finding))
      return &candidates->items[at];
  return NULL;
}

// Statements that need the same edit make one action, as far as it can name them.
static void add_findings(struct candidates *candidates) {
  const struct candidates findings = findings_of(candidates->report);
  LC_EACH (finding, findings) {
    if (has_better_rival(&findings, finding))
      continue;
    struct candidate *alike = with_same_edit(candidates, finding);
    if (!alike) {
      LC_PUSH(candidates->arena, candidates, *finding);
    } else if (alike->action.loops.count < LC_MOST_NAMED_LOOPS &&
               finding->saving >= least_further_saving) {
      absorb(alike, finding);
      LC_PUSH(candidates->arena, &alike->action.loops, finding->action.loops.items[0]);
    }
  }
}

static void add_bound(struct candidates *candidates, struct lc_action action, double saving) {
  action.is_upper_bound = true;
  if (saving > 0)
    LC_PUSH(candidates->arena, candidates, {action, saving, saving});
}

static bool is_named_among(const struct lc_hot_loops *loops, const struct lc_hot_loop *hot) {
  LC_EACH (loop, *loops)
    if (lc_text_equal((*loop)->name, hot->name))
      return true;
  return false;
}

static void add_waits(struct candidates *candidates, bool for_branches) {
  struct lc_arena *arena = candidates->arena;
  struct lc_action action = {.kind = for_branches ? "mispredicted-branches" : "waiting"};
  double saving = 0;
  LC_EACH (hot, candidates->report->hot_loops) {
    if (!hot->wait || (hot->wait == LC_WAIT_BRANCHES) != for_branches)
      continue;
    if (!is_named_among(&action.loops, hot))
      LC_PUSH(arena, &action.loops, hot);
    action.coverage += hot->profile.coverage;
    saving += hot->profile.coverage * (1 - hot->modelled_share);
  }
  if (!action.loops.count)
    return;
  const struct lc_hot_loop *first = action.loops.items[0];
  action.reason = lc_arena_printf(arena, "It takes %.1f times the model's cycles, and probably %s.",
                                  first->slowdown, lc_wait_names[first->wait].label);
  action.action =
      for_branches
          ? "replace the branch with arithmetic or a select, or sort the data that it tests"
          : "move less data, or reuse it while it is cached: narrower types, blocking, "
            "fused loops, a more regular order";
  add_bound(candidates, action, saving);
}

static void add_parallelism(struct candidates *candidates) {
  const struct lc_balance *balance = &candidates->report->balance;
  if (balance->team_size < 2)
    return;
  struct lc_arena *arena = candidates->arena;
  double uneven = 100 * (balance->most_work - balance->mean_work) / balance->most_seconds;
  bool is_serial = balance->serial_share >= uneven;
  add_bound(
      candidates,
      (struct lc_action){
          "load-imbalance", .subject = "load balance", .coverage = NAN,
          .reason = lc_arena_printf(
              arena, "The busiest of %zu threads works for %.2f s, and the mean one for %.2f s.",
              balance->team_size, balance->most_work, balance->mean_work),
          .action = is_serial ? "parallelize the functions that only some threads run"
                              : "deal the work out more evenly, as with `schedule(dynamic)`"},
      uneven);
  double waiting = 100 * (1 - balance->most_work / balance->most_seconds);
  add_bound(candidates,
            (struct lc_action){
                "runtime-overhead", .subject = "parallel runtimes", .coverage = NAN,
                .reason = lc_arena_printf(
                    arena, "%.0f%% of the time would remain in them even with evenly shared work.",
                    waiting),
                .action = "synchronize less often, and give each thread a core of its own"},
            waiting);
}

static void add_libraries(struct candidates *candidates) {
  static const struct {
    enum lc_category category;
    const char *kind, *action;
  } cures[] = {
      {LC_CATEGORY_MATH, "math-library",
       "hoist calls out of loops, or let the compiler call a vector math library "
       "(`-ffast-math`, and for clang `-fveclib=libmvec`)"},
      {LC_CATEGORY_MEMORY, "allocation", "allocate outside loops, and reuse the memory"},
      {LC_CATEGORY_STRING, "copying",
       "avoid copying and clearing: swap pointers, or work in place"},
      {LC_CATEGORY_IO, "input-output", "read and write less often, in larger blocks and in binary"},
  };
  for (size_t at = 0; at < LC_COUNT_OF(cures); at++) {
    double coverage = candidates->report->categories[cures[at].category];
    const struct lc_report_function *hottest = NULL;
    LC_EACH (function, candidates->report->functions)
      if (!hottest && (*function)->category == cures[at].category)
        hottest = *function;
    if (!hottest)
      continue;
    const char *name = hottest->name ? hottest->name : lc_path_name(hottest->module->path);
    add_bound(candidates,
              (struct lc_action){
                  cures[at].kind, .coverage = coverage, .action = cures[at].action,
                  .subject = lc_category_names[cures[at].category].label,
                  .reason = lc_arena_printf(candidates->arena, "The largest part is in %s.", name)},
              coverage);
  }
}

static int compare_actions(const void *left, const void *right) {
  const struct lc_action *a = left, *b = right;
  return a->is_upper_bound != b->is_upper_bound ? LC_COMPARE(a->is_upper_bound, b->is_upper_bound)
                                                : LC_COMPARE(b->speedup, a->speedup);
}

void lc_report_add_actions(struct lc_report *report) {
  struct candidates candidates = {report, .arena = &report->arena};
  add_findings(&candidates);
  add_waits(&candidates, false);
  add_waits(&candidates, true);
  add_parallelism(&candidates);
  add_libraries(&candidates);
  LC_SORT(candidates, compare_worth);
  LC_EACH (candidate, candidates)
    if (candidate->saving >= least_saving && report->actions.count < LC_MOST_ACTIONS) {
      candidate->action.speedup = lc_speedup_from(candidate->saving);
      candidate->action.uncapped_speedup = lc_speedup_from(candidate->uncapped_saving);
      LC_PUSH(&report->arena, &report->actions, candidate->action);
    }
  LC_SORT(report->actions, compare_actions);
}
