// The report as one HTML file. Its policy forbids the browser to load anything else.
#include "base/text.h"
#include "render/loops/wording.h"
#include "render/report/html/assets.h"
#include "render/report/html/parts.h"

#include "base/assert.h"

#include <math.h>
#include <string.h>

enum { MAX_ROWS = 500, LOOPS_IN_VIEW = 12 };

static void write_table(struct lc_html *html, const struct lc_report *report, const char *title,
                        lc_report_table_fn *fill) {
  struct lc_data_table table = {.arena = html->arena};
  fill(&table, report);
  lc_html_open(html, "div class=card");
  lc_html_element(html, "h3", "%s", title);
  lc_html_data_table(html, &table, MAX_ROWS);
  lc_html_close(html);
}

static void write_action(struct lc_html *html, const struct lc_report *report,
                         const struct lc_action *action) {
  lc_html_open(html, "li");
  lc_html_open(html, "div class=gain");
  lc_html_element(html, "span", "%s", action->is_upper_bound ? "up to" : "about");
  lc_html_element(html, action->is_upper_bound ? "b" : "b class=good", "%.2fx", action->speedup);
  lc_html_close(html);

  lc_html_open(html, "div");
  lc_html_open(html, "p");
  lc_html_text(html, "%s", lc_wording_topic(action, html->arena));
  for (size_t at = 0; at < LC_MIN(action->loops.count, LC_MAX_NAMED_LOOPS); at++) {
    const struct lc_hot_loop *hot = action->loops.items[at];
    lc_html_link(html, lc_link_to(report, hot), hot->name);
    lc_html_text(html, "%s", lc_wording_separator(action, at, html->arena));
  }
  if (!isnan(action->coverage))
    lc_html_element(html, "span class=faint", " · %.1f%% of the run", action->coverage);
  lc_html_close(html);

  lc_html_prose(html, strchr("#-", *action->action) ? "p class=\"edit name\"" : "p class=edit",
                action->action);
  lc_html_prose(html, "p class=faint", lc_wording_action_grounds(action, html->arena));
  if (action->is_capped)
    lc_html_element(html, "p class=bad", "%s", lc_wording_cap(action, html->arena));
  lc_html_close(html);
  lc_html_close(html);
}

static void write_actions(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "ol class=\"card actions\"");
  LC_EACH (action, report->actions)
    write_action(html, report, action);
  if (!report->actions.count)
    lc_html_element(html, "li class=none", "Nothing was found that would pay.");
  lc_html_close(html);
}

static void write_hot_loops(struct lc_html *html, const struct lc_report *report) {
  size_t count = 0;
  LC_EACH (hot, report->hot_loops)
    count += lc_link_to(report, hot) != NULL;
  if (!count) {
    lc_html_element(html, "p class=card", "No loop has enough samples.");
    return;
  }
  lc_html_role_legend(html);
  lc_html_open(html, "div class=\"card rows\"");
  for (size_t at = 0; at < count; at++) {
    if (at == LOOPS_IN_VIEW) {
      lc_html_open(html, "details class=more");
      lc_html_element(html, "summary", "%zu more", count - LOOPS_IN_VIEW);
    }
    lc_html_hot_loop(html, &report->hot_loops.items[at], report->hot_loops.items->profile.coverage);
  }
  if (count > LOOPS_IN_VIEW)
    lc_html_close(html);
  lc_html_close(html);
  lc_html_element(html, "p class=faint",
                  "A sample tends to land just after the instruction that was slow. Instructions "
                  "in bold are on the longest dependency chain.");
}

static void write_loop_tables(struct lc_html *html, const struct lc_report *report) {
  write_table(html, report, "Source loops; cycles are per source iteration", lc_hot_loops_table);
  write_table(html, report, "Binary loops; cycles are per binary iteration", lc_binary_loops_table);
  write_table(html, report, "Issues", lc_issues_table);
}

static void write_speedups(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=card");
  lc_html_open(html, "div class=curves");
  LC_EACH (potential, report->potentials)
    lc_html_curve(html, potential);
  lc_html_close(html);
  lc_html_element(html, "p class=faint",
                  "The dashed curve is the model's, with a dot at 80%% of its gain. The solid one "
                  "is capped: it saves only the time that the model accounts for. A what-if that "
                  "would gain nothing has no curve.");
  lc_html_close(html);
  write_table(html, report, "Loop by loop", lc_gain_steps_table);
}

static void write_time(struct lc_html *html, const struct lc_report *report) {
  write_table(html, report, "Functions", lc_functions_table);
  lc_html_open(html, "div class=cards");
  write_table(html, report, "Categories", lc_categories_table);
  write_table(html, report, "How flat the profile is", lc_buckets_table);
  lc_html_close(html);
  write_table(html, report, "Modules", lc_modules_table);
}

static void write_balance(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=cards");
  write_table(html, report, "Work is time outside OpenMP, MPI, TBB and pthreads",
              lc_balance_record);
  write_table(html, report, "Threads", lc_threads_table);
  lc_html_close(html);
  if (report->balance.processes.count > 1)
    write_table(html, report, "Processes", lc_processes_table);
}

static void write_checks(struct lc_html *html, const struct lc_report *report, bool about_code) {
  static const struct {
    const char *tag, *mark;
  } verdicts[] = {[LC_UNKNOWN] = {"b class=faint title=unknown", "?"},
                  [LC_NO] = {"b class=bad title=failed", "✗"},
                  [LC_YES] = {"b class=good title=passed", "✓"}};
  lc_html_open(html, "div class=card");
  lc_html_element(html, "h3", about_code ? "Of the code" : "Of the experiment");
  lc_html_open(html, "ol class=checks");
  LC_EACH (check, report->checks) {
    if (check->is_about_code != about_code)
      continue;
    lc_html_open(html, "li");
    lc_html_element(html, verdicts[check->passed].tag, "%s", verdicts[check->passed].mark);
    lc_html_open(html, "div");
    lc_html_prose(html, "p", check->finding);
    if (check->advice)
      lc_html_prose(html, "p class=faint", check->advice);
    lc_html_close(html);
    lc_html_close(html);
  }
  lc_html_close(html);
  lc_html_close(html);
}

static void write_quality(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=cards");
  write_checks(html, report, false);
  write_checks(html, report, true);
  lc_html_close(html);
}

static void write_experiment(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=cards");
  write_table(html, report, "The run", lc_experiment_record);
  write_table(html, report, "Global metrics", lc_metrics_record);
  lc_html_close(html);
}

static const struct section {
  const char *id, *label, *title;
  void (*write)(struct lc_html *html, const struct lc_report *report);
} sections[] = {
    {"actions", "To do", "Most worth doing, with the gain for the whole program", write_actions},
    {"hot", "Hot loops", "Hot loops", write_hot_loops},
    {"speedups", "Speedups", "Potential speedups of the whole program", write_speedups},
    {"time", "Functions", "Where the time goes", write_time},
    {"loops", "All loops", "All loops", write_loop_tables},
    {"balance", "Balance", "Load balance", write_balance},
    {"quality", "Quality", "Quality", write_quality},
    {"experiment", "Experiment", "Experiment", write_experiment},
};

static void write_navigation(struct lc_html *html) {
  lc_html_open(html, "nav");
  lc_html_element(html, "b", "loopcorr");
  for (size_t at = 0; at < LC_COUNT_OF(sections); at++)
    lc_html_link(html, sections[at].id, sections[at].label);
  lc_html_element(html, "button id=theme", "Light / dark");
  lc_html_close(html);
}

static void write_tile(struct lc_html *html, double percent, const char *label) {
  if (isnan(percent))
    return;
  lc_html_open(html, "div");
  lc_html_element(html, "b", "%.0f%%", percent);
  lc_html_element(html, "span class=faint", "%s", label);
  lc_html_close(html);
}

static void write_header(struct lc_html *html, const struct lc_report *report) {
  struct lc_strings facts = {0};
  if (report->build.compiler)
    LC_PUSH(html->arena, &facts, report->build.compiler);
  if (report->program)
    LC_PUSH(html->arena, &facts, lc_wording_cpu(report->program, html->arena));
  lc_html_element(html, "h1", "%s", lc_wording_run(report, html->arena));
  lc_html_element(html, "p class=faint", "%s", lc_strings_join(html->arena, &facts, " · "));
  lc_html_open(html, "div class=tiles");
  write_tile(html, report->categories[LC_CATEGORY_USER], "in user code");
  write_tile(html, report->innermost_coverage, "in innermost loops");
  write_tile(html, report->tail_coverage + report->fallback_coverage, "in peels, tails, fallbacks");
  write_tile(html, report->waiting_coverage, "in loops that wait");
  write_tile(html, report->vectorization_ratio, "vectorization ratio");
  lc_html_close(html);
}

void lc_write_html_report(FILE *file, const struct lc_report *report) {
  LC_SCRATCH(scratch);
  struct lc_html html = {file, .arena = &scratch};
  fputs("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n",
        file);
  lc_html_element(&html, "title", "%s", lc_wording_run(report, &scratch));
  fprintf(file, "\n<style>\n%s</style>\n", lc_assets[LC_ASSET_STYLE].text);
  write_navigation(&html);
  lc_html_open(&html, "main");
  write_header(&html, report);
  for (size_t at = 0; at < LC_COUNT_OF(sections); at++) {
    lc_html_open(&html, "section id=%s", sections[at].id);
    lc_html_element(&html, "h2", "%s", sections[at].title);
    sections[at].write(&html, report);
    lc_html_close(&html);
  }
  lc_html_close(&html);
  LC_ASSERT(!html.open_tags.count);
  fprintf(file, "\n<script>\n%s</script>\n", lc_assets[LC_ASSET_SCRIPT].text);
}
