// The page's first screen: doubts about the run, where its time goes, and what to do.
#include "base/text.h"
#include "render/loops/wording.h"
#include "render/report/html/parts.h"

#include <string.h>

enum { COSTLIEST_LOOPS = 6, COSTLIEST_FUNCTIONS = 4 };

static void write_costliest_loop(struct lc_html *html, const struct lc_hot_loop *hot) {
  const char *limit = lc_wording_limit(hot, html->arena);
  lc_html_open(html, "li");
  lc_html_element(html, "b", "%.1f%%", hot->profile.coverage);
  lc_html_open(html, "span class=name");
  lc_html_link(html, hot->anchor, hot->name);
  lc_html_close(html);
  lc_html_account_bar(html, hot);
  lc_html_element(html, "span class=fact", "%s", limit ? limit : "");
  lc_html_close(html);
}

static void write_time(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=card id=costliest");
  lc_html_element(html, "h2", "Where the time goes");
  lc_html_run_bar(html, report);
  if (report->hot_loops.count)
    lc_html_element(html, "h3", "The costliest loops, and what limits them");
  lc_html_open(html, "ol class=costliest");
  for (size_t at = 0; at < LC_MIN(report->hot_loops.count, COSTLIEST_LOOPS); at++)
    write_costliest_loop(html, &report->hot_loops.items[at]);
  lc_html_close(html);
  if (report->hot_loops.count)
    lc_html_element(html, "p class=note",
                    "A bar splits the cycles of an iteration. Under it are the measured ones.");
  if (lc_is_mostly_outside_loops(report)) {
    struct lc_data_table functions = {.arena = html->arena};
    lc_functions_table(&functions, report);
    functions.cells.count =
        LC_MIN(functions.cells.count, COSTLIEST_FUNCTIONS * functions.columns.count);
    lc_html_element(html, "h3", "The costliest functions");
    lc_html_data_table(html, &functions);
  }
  lc_html_close(html);
}

// Where the figures of an action's subject are. Only waiting threads have no coverage.
static const char *section_of(const struct lc_action *action) {
  return isnan(action->coverage) ? "balance" : "time";
}

// The loops beyond those that are named at first are in a fold.
static void write_subject(struct lc_html *html, const struct lc_action *action) {
  lc_html_open(html, "div class=subject");
  if (action->subject) {
    lc_html_link(html, section_of(action), action->subject);
    lc_html_text(html, "%s", lc_wording_after_subject(action));
  }
  size_t count = action->loops.count, named = LC_MIN(count, LC_MAX_NAMED_LOOPS);
  for (size_t at = 0; at < named; at++) {
    lc_html_link(html, action->loops.items[at]->anchor, action->loops.items[at]->name);
    if (at + 1 < named)
      lc_html_text(html, "%s", lc_wording_separator(action, at, named, html->arena));
  }
  if (named < count) {
    lc_html_open(html, "details");
    lc_html_element(html, "summary", "and %zu more", count - named);
    lc_html_loop_links(html, action->loops.items + named, count - named);
    lc_html_close(html);
  }
  if (!isnan(action->coverage))
    lc_html_element(html, "span class=faint", " · %.1f%% of the run", action->coverage);
  lc_html_close(html);
}

static void write_action(struct lc_html *html, const struct lc_action *action) {
  lc_html_open(html, "li");
  lc_html_open(html, "div class=gain");
  if (!isnan(action->speedup))
    lc_html_element(html, "span", "%s", action->is_upper_bound ? "up to" : "about");
  lc_html_element(html, action->is_upper_bound ? "b" : "b class=good", "%s",
                  lc_wording_speedup(action, html->arena));
  lc_html_close(html);
  lc_html_open(html, "div");
  write_subject(html, action);
  lc_html_prose(html, strchr("#-", *action->action) ? "p class=\"edit name\"" : "p class=edit",
                action->action);
  lc_html_prose(html, "p class=faint", lc_wording_action_grounds(action, html->arena));
  lc_html_close(html);
  lc_html_close(html);
}

static void write_actions(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=card id=actions");
  lc_html_element(html, "h2", "Most worth doing, with the gain for the whole program");
  lc_html_open(html, "ol class=actions");
  LC_EACH (action, report->actions)
    write_action(html, action);
  lc_html_close(html);
  if (!report->actions.count)
    lc_html_element(html, "p", "Nothing was found that would pay.");
  lc_html_close(html);
}

void lc_html_summary(struct lc_html *html, const struct lc_report *report) {
  struct lc_strings facts = {0};
  if (report->build.compiler)
    LC_PUSH(html->arena, &facts, report->build.compiler);
  if (report->program)
    LC_PUSH(html->arena, &facts, lc_wording_cpu(report->program, html->arena));
  lc_html_element(html, "h1", "%s", lc_wording_run(report, html->arena));
  lc_html_element(html, "p class=faint", "%s", lc_strings_join(html->arena, &facts, " · "));
  LC_EACH (check, report->checks)
    if (check->is_warning)
      lc_html_prose(html, "p class=warning", lc_wording_check(check, html->arena));
  lc_html_open(html, "div class=cards");
  write_time(html, report);
  write_actions(html, report);
  lc_html_close(html);
}
