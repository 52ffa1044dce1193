// The report as one web page.
#include "render/format/page.h"
#include "render/report/html/parts.h"

enum { LOOPS_IN_VIEW = 12 };

static void write_table(struct lc_html *html, const struct lc_report *report, const char *title,
                        lc_report_table_fn *fill, const char *note) {
  struct lc_data_table table = {.arena = html->arena};
  fill(&table, report);
  lc_html_table_card(html, title, &table, note);
}

static void write_hot_loops(struct lc_html *html, const struct lc_report *report) {
  size_t count = report->hot_loops.count;
  if (!count) {
    lc_html_element(html, "p class=card", "No loop has samples.");
    return;
  }
  lc_html_bar_legend(html);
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
  lc_html_element(html, "p class=note",
                  "Choose a line of source or assembly to mark the other; the arrow keys move on, "
                  "and Enter crosses over. A sample tends to land just after the instruction that "
                  "was slow. Instructions in bold are on the longest dependency chain.");
}

static void write_roofline(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=card");
  lc_html_roofline(html, &report->roofline);
  lc_html_prose(html, "p class=note", lc_wording_roofline(report, html->arena));
  lc_html_close(html);
  if (report->roofline.dots.count)
    write_table(html, report, "The dots", lc_roofline_loops_table,
                "A loop's bytes are those of the level that takes it longest, and its dot has "
                "that level's colour. Its FLOP rate is measured, and is of all the threads that "
                "run it at once.");
}

static void write_loop_tables(struct lc_html *html, const struct lc_report *report) {
  static const char points[] = "Points add up what makes a loop hard to tune, such as indirect "
                               "accesses, divisions and paths. They are no measure of time.";
  write_table(
      html, report, "Accounts, in cycles per source iteration", lc_accounts_table,
      lc_arena_printf(
          html->arena,
          "Core is with data in L1 and branches predicted; memory and branches are what each "
          "adds. None of the three uses the measured time, and unexplained is what that has "
          "beyond them. %s",
          lc_joint_footnote));
  write_table(html, report, "Source loops; cycles are per source iteration", lc_hot_loops_table,
              points);
  write_table(html, report, "Binary loops; cycles are per binary iteration", lc_binary_loops_table,
              NULL);
  write_table(html, report, "Issues", lc_issues_table, points);
}

static void write_speedups(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=card");
  lc_html_curves(html, report);
  lc_html_element(html, "p class=note",
                  "The solid curve follows the loops' accounts, and has a dot at 80%% of its gain. "
                  "The dashed one is capped: it leaves their unexplained time as it is. A what-if "
                  "that would gain nothing has no curve.");
  lc_html_close(html);
  write_table(html, report, "Loop by loop", lc_gain_steps_table, NULL);
}

static void write_time(struct lc_html *html, const struct lc_report *report) {
  write_table(html, report, "Functions", lc_functions_table,
              "A name leads to the function's hottest loop. With several threads, time is that of "
              "all, and busiest thread is the most that one of them spent in the function.");
  lc_html_open(html, "div class=cards");
  write_table(html, report, "Categories", lc_categories_table, NULL);
  write_table(html, report, "How flat the profile is", lc_buckets_table, NULL);
  lc_html_close(html);
  write_table(html, report, "Modules", lc_modules_table, NULL);
}

static void write_balance(struct lc_html *html, const struct lc_report *report) {
  lc_html_open(html, "div class=cards");
  write_table(html, report, "The workers", lc_balance_record,
              "Work is time outside OpenMP, MPI, TBB and pthreads.");
  write_table(html, report, "Threads", lc_threads_table,
              "A helper belongs to another program, or has under 2% of the busiest thread's time. "
              "Only workers count for the balance.");
  lc_html_close(html);
  if (report->balance.processes.count > 1)
    write_table(html, report, "Processes", lc_processes_table, NULL);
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
  write_table(html, report, "The run", lc_experiment_record, NULL);
  write_table(html, report, "Global metrics", lc_metrics_record, NULL);
  lc_html_close(html);
}

static const struct section {
  const char *id, *label;
  const char *title; // NULL if it writes its own
  void (*write)(struct lc_html *html, const struct lc_report *report);
} sections[] = {
    {"summary", "Summary", NULL, lc_html_summary},
    {"hot", "Hot loops", "Hot loops", write_hot_loops},
    {"roofline", "Roofline", "Roofline", write_roofline},
    {"speedups", "Speedups", "Potential speedups of the whole program", write_speedups},
    {"time", "Functions", "Functions and libraries", write_time},
    {"loops", "All loops", "All loops", write_loop_tables},
    {"balance", "Balance", "Load balance", write_balance},
    {"quality", "Quality", "Quality", write_quality},
    {"experiment", "Experiment", "Experiment", write_experiment},
};

void lc_write_html_report(FILE *file, const struct lc_report *report) {
  LC_SCRATCH(scratch);
  struct lc_page page;
  struct lc_html *html = lc_page_begin(&page, file, lc_wording_run(report, &scratch), &scratch);
  for (size_t at = 0; at < LC_COUNT_OF(sections); at++) {
    lc_page_section(&page, sections[at].id, sections[at].label, sections[at].title);
    sections[at].write(html, report);
  }
  lc_page_end(&page);
}
