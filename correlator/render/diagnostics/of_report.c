// An action is a warning at each loop that it concerns. The hot loops' other findings are notes.
#include "base/text.h"
#include "render/diagnostics/findings.h"
#include "render/report/tables.h"

#include <string.h>

static const double min_coverage = 1; // percent of the run, but for an action's first loop

// The kinds of action that are no finding.
static const struct lc_diagnostic_rule rules[] = {
    {"waiting", "The loop waits for memory",
     "Move less data, reuse it while it is cached, or order it so that accesses fall near each "
     "other.",
     LC_SEVERITY_WARNING},
    {"mispredicted-branches", "The loop loses time to mispredicted branches",
     "Select in place of branching, sort the data that is tested, or make trip counts regular.",
     LC_SEVERITY_WARNING},
    {"math-library", "Much of the run is in math functions",
     "Hoist calls out of loops, or let the compiler call a vector math library.",
     LC_SEVERITY_WARNING},
    {"allocation", "Much of the run is in allocation",
     "Allocate outside loops, and reuse the memory.", LC_SEVERITY_WARNING},
    {"copying", "Much of the run is in copying and clearing", "Swap pointers, or work in place.",
     LC_SEVERITY_WARNING},
    {"input-output", "Much of the run is in input and output",
     "Read and write less often, in larger blocks and in binary.", LC_SEVERITY_WARNING},
    {"kernel", "Much of the run is in the kernel",
     "Reuse memory, use huge pages, and make fewer system calls.", LC_SEVERITY_WARNING},
    {"load-imbalance", "The threads have unequal work",
     "Deal the work out more evenly, and shorten the serial parts.", LC_SEVERITY_WARNING},
    {"runtime-overhead", "Much of the run is in parallel runtimes",
     "Synchronize less often, and give each thread a core of its own.", LC_SEVERITY_WARNING},
    {"doubtful-run", "The run is a poor basis for a report",
     "Record it again as the message says, before you act on the other results.",
     LC_SEVERITY_WARNING},
};

// The one by which the loop came into the action, or NULL.
static const struct lc_finding *finding_for(const struct lc_action *action,
                                            const struct lc_hot_loop *hot, struct lc_arena *arena) {
  struct lc_findings findings = lc_findings_of_loops(&hot->loops, arena);
  LC_EACH (finding, findings)
    if (!action->subject && (lc_text_equal(finding->kind, action->kind) ||
                             lc_text_equal(finding->action, action->action)))
      return finding;
  return NULL;
}

// The gain of the whole program is that of all the action's loops together.
static const char *gain_of(const struct lc_action *action, struct lc_arena *arena) {
  if (isnan(action->speedup))
    return "";
  size_t count = action->subject ? 1 : action->loops.count;
  const char *all = count == 2 ? "both" : lc_arena_printf(arena, "all %zu", count);
  return lc_arena_printf(
      arena, " %she run would be %s %s faster.",
      count > 1 ? lc_arena_printf(arena, "With %s such loops changed, t", all) : "T",
      action->is_upper_bound ? "up to" : "about", lc_wording_speedup(action, arena));
}

static struct lc_diagnostic diagnostic_at(const struct lc_action *action,
                                          const struct lc_hot_loop *hot, struct lc_arena *arena) {
  const char *subject = lc_wording_loop_in(hot->function, hot->profile.coverage, arena);
  const struct lc_finding *own = finding_for(action, hot, arena);
  if (own) {
    struct lc_finding finding = *own;
    finding.action = action->action;
    finding.caveat = action->caveat;
    finding.is_upper_bound = action->is_upper_bound;
    return lc_diagnostic_of_finding(&finding, subject, LC_SEVERITY_WARNING, arena);
  }
  struct lc_diagnostic diagnostic = {action->kind, .severity = LC_SEVERITY_WARNING};
  if (action->subject)
    diagnostic.summary = lc_arena_printf(arena, "%s probably causes time in %s: %s.", subject,
                                         action->subject, action->action);
  else
    diagnostic.summary = lc_arena_printf(arena, "%s waits for %s: %s.", subject,
                                         lc_part_names[lc_wait_of(hot)], action->action);
  if (action->subject || hot == action->loops.items[0])
    diagnostic.details = action->reason;
  return diagnostic;
}

static void add_at(struct lc_diagnostics *diagnostics, const struct lc_hot_loop *hot,
                   struct lc_diagnostic diagnostic) {
  lc_diagnostics_add(diagnostics, hot->module->analysed, hot->source_loop, diagnostic);
}

static void add_action(struct lc_diagnostics *diagnostics, const struct lc_action *action) {
  struct lc_arena *arena = diagnostics->arena;
  if (!action->loops.count) {
    struct lc_diagnostic diagnostic = {
        action->kind, LC_SEVERITY_WARNING,
        .summary = lc_arena_printf(arena, "%s: %s.", action->subject, action->action),
        .details = lc_arena_printf(arena, "%s%s", action->reason, gain_of(action, arena))};
    lc_diagnostics_add(diagnostics, NULL, NULL, diagnostic);
  }
  LC_EACH (hot, action->loops) {
    if (hot != action->loops.items && (*hot)->profile.coverage < min_coverage)
      continue;
    struct lc_diagnostic diagnostic = diagnostic_at(action, *hot, arena);
    const char *details = lc_arena_printf(
        arena, "%s%s", diagnostic.details ? diagnostic.details : "", gain_of(action, arena));
    diagnostic.details = details + strspn(details, " ");
    add_at(diagnostics, *hot, diagnostic);
  }
}

static bool is_action(const struct lc_report *report, const struct lc_hot_loop *hot,
                      const struct lc_finding *finding) {
  LC_SCRATCH(scratch);
  LC_EACH (action, report->actions)
    LC_EACH (named, action->loops) {
      const struct lc_finding *own = *named == hot ? finding_for(action, hot, &scratch) : NULL;
      if (own && lc_text_equal(own->kind, finding->kind))
        return true;
    }
  return false;
}

static void add_other_findings(struct lc_diagnostics *diagnostics, const struct lc_report *report,
                               const struct lc_hot_loop *hot) {
  struct lc_arena *arena = diagnostics->arena;
  const char *subject = lc_wording_loop_in(hot->function, hot->profile.coverage, arena);
  struct lc_findings findings = lc_findings_of_loops(&hot->loops, arena);
  LC_EACH (finding, findings)
    if (!is_action(report, hot, finding))
      add_at(diagnostics, hot, lc_diagnostic_of_finding(finding, subject, LC_SEVERITY_NOTE, arena));
}

struct lc_diagnostics lc_diagnostics_of_report(const struct lc_report *report,
                                               struct lc_arena *arena) {
  struct lc_diagnostics diagnostics = {arena, .module = report->program};
  lc_diagnostics_add_finding_rules(&diagnostics);
  for (size_t at = 0; at < LC_COUNT_OF(rules); at++)
    LC_PUSH(arena, &diagnostics.rules, rules[at]);
  LC_EACH (check, report->checks)
    if (check->is_warning)
      lc_diagnostics_add(&diagnostics, NULL, NULL,
                         (struct lc_diagnostic){"doubtful-run", LC_SEVERITY_WARNING,
                                                .summary = lc_wording_check(check, arena)});
  LC_EACH (action, report->actions)
    add_action(&diagnostics, action);
  LC_EACH (hot, report->hot_loops)
    if (hot->profile.coverage >= min_coverage)
      add_other_findings(&diagnostics, report, hot);
  return diagnostics;
}
