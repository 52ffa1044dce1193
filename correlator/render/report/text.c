// The text of `report`: what to do first, where the time goes, and then the evidence.
#include "base/text.h"
#include "render/loops/explain_text.h"
#include "render/loops/wording.h"
#include "render/report/output.h"

#include <math.h>
#include <string.h>

enum { CURVE_POINTS = 5 };

struct printer {
  const struct lc_page *page;
  const struct lc_report *report;
  size_t top;
  struct lc_arena *arena;
};

static void print_heading(const struct printer *printer, const char *title) {
  lc_page_end_line(printer->page);
  lc_page_line(printer->page, LC_STRONG, "== %s ==", title);
}

static void print_sheet(const struct printer *printer, lc_sheet_maker *make, size_t most_rows) {
  struct lc_sheet sheet = make(printer->report, printer->arena);
  lc_print_sheet(printer->page, &sheet, most_rows);
}

static void print_record(const struct printer *printer, const char *title, lc_sheet_maker *make) {
  print_heading(printer, title);
  struct lc_sheet record = make(printer->report, printer->arena);
  lc_print_record(printer->page, &record);
}

static void print_action(const struct printer *printer, const struct lc_action *action) {
  static const char indent[] = "               ", under[] = "                 ";
  const struct lc_page *page = printer->page;
  lc_page_print(page, LC_GOOD, "  %5s %.2fx  ", action->is_upper_bound ? "up to" : "",
                action->speedup);
  lc_page_print(page, LC_STRONG, "%s", lc_phrase_subject(action, printer->arena));
  if (!isnan(action->coverage))
    lc_page_print(page, LC_PLAIN, ", %.1f%% of the run", action->coverage);
  lc_page_end_line(page);
  lc_page_paragraph(page, indent, action->action);
  lc_page_paragraph(page, under, lc_phrase_action_grounds(action, printer->arena));
  if (action->is_capped)
    lc_page_paragraph(page, under, lc_phrase_cap(action, printer->arena));
}

static void print_actions(const struct printer *printer) {
  print_heading(printer, "Most worth doing, with the gain for the whole program");
  LC_EACH (action, printer->report->actions)
    print_action(printer, action);
  if (!printer->report->actions.count)
    lc_page_line(printer->page, LC_PLAIN, "  Nothing was found that would pay.");
}

// The speedup after each of the first loops.
static void print_curves(const struct printer *printer) {
  struct lc_table table = {.arena = printer->arena, .alignment = "llllll", .indent = 2};
  lc_table_titles(&table, "if|loop (speedup so far)");
  LC_EACH (potential, printer->report->potentials) {
    if (!potential->steps.count)
      continue;
    lc_table_row(&table, LC_PLAIN);
    lc_table_cell(&table, "%s", potential->label);
    struct lc_strings points = {0};
    for (size_t at = 0; at < LC_MIN(potential->steps.count, CURVE_POINTS); at++)
      LC_PUSH(printer->arena, &points,
              lc_arena_printf(printer->arena, "%u (%.2fx)",
                              potential->steps.items[at].copy.loop->id,
                              potential->steps.items[at].speedup));
    lc_table_cell(&table, "%s", lc_strings_join(printer->arena, &points, ", "));
  }
  if (table.rows.count < 2)
    return;
  lc_page_end_line(printer->page);
  lc_table_print(&table, printer->page);
}

static void print_checks(const struct printer *printer, const char *title, bool about_code) {
  static const char *const marks[] = {
      [LC_UNKNOWN] = "  ?   ", [LC_NO] = "  !!  ", [LC_YES] = "  ok  "};
  print_heading(printer, title);
  LC_EACH (check, printer->report->checks)
    if (check->is_about_code == about_code)
      lc_page_paragraph(printer->page, marks[check->passed],
                        lc_arena_printf(printer->arena, "%s.%s%s", check->finding,
                                        check->advice ? " " : "",
                                        check->advice ? check->advice : ""));
}

static void print_balance(const struct printer *printer) {
  const struct lc_balance *balance = &printer->report->balance;
  print_record(printer, "Load balance", lc_balance_record);
  if (balance->processes.count > 1) {
    lc_page_end_line(printer->page);
    print_sheet(printer, lc_processes_sheet, printer->top);
  }
  if (balance->threads.count > balance->processes.count) {
    lc_page_end_line(printer->page);
    print_sheet(printer, lc_threads_sheet, printer->top);
  }
}

static void print_loop_tables(const struct printer *printer) {
  if (!printer->report->hot_loops.count)
    return;
  print_heading(printer, "Source loops");
  print_sheet(printer, lc_hot_loops_sheet, printer->top);
  print_heading(printer, "Binary loops");
  print_sheet(printer, lc_copies_sheet, printer->top);
  print_heading(printer, "Potential speedups of the whole program");
  print_sheet(printer, lc_potentials_sheet, SIZE_MAX);
  print_curves(printer);
}

void lc_print_hot_loop(const struct lc_page *page, const struct lc_hot_loop *hot, bool verbose) {
  LC_SCRATCH(scratch);
  if (hot->source_loop)
    lc_print_instance(page, hot->module->analysed, hot->source_loop, verbose);
  else
    lc_print_unmatched(page, hot->module->analysed, hot->loops.items[0], verbose);
  struct lc_sheet issues = lc_own_issues_sheet(hot, &scratch);
  if (!lc_sheet_rows(&issues))
    return;
  lc_page_end_line(page);
  lc_page_line(page, LC_STRONG, "Issues: %u points", hot->points);
  lc_print_sheet(page, &issues, SIZE_MAX);
}

static void print_hot_loops(const struct printer *printer, bool verbose) {
  const struct lc_report *report = printer->report;
  for (size_t at = 0; at < LC_MIN(report->hot_loops.count, printer->top); at++) {
    const struct lc_hot_loop *hot = &report->hot_loops.items[at];
    if (!hot->has_detail)
      break;
    print_heading(printer,
                  lc_arena_printf(printer->arena, "Hot loop %zu: %s%s%s", at + 1, hot->name,
                                  hot->source_loop ? " of " : "",
                                  hot->source_loop ? lc_path_name(hot->module->path) : ""));
    lc_print_hot_loop(printer->page, hot, verbose);
    if (hot->wait) {
      lc_page_end_line(printer->page);
      lc_page_paragraph(printer->page, "", lc_phrase_wait(hot, printer->arena));
    }
  }
}

void lc_print_report(const struct lc_page *page, const struct lc_report *report, size_t top,
                     bool verbose) {
  LC_SCRATCH(scratch);
  const struct printer printer = {page, report, top, &scratch};
  lc_page_line(page, LC_STRONG, "%s", lc_phrase_run(report, &scratch));
  print_actions(&printer);
  print_record(&printer, "Experiment", lc_experiment_record);
  print_record(&printer, "Global metrics", lc_metrics_record);
  print_heading(&printer, "Time by category");
  print_sheet(&printer, lc_categories_sheet, SIZE_MAX);
  print_heading(&printer, "Functions");
  print_sheet(&printer, lc_functions_sheet, top);
  print_loop_tables(&printer);
  print_heading(&printer, "How flat the profile is");
  print_sheet(&printer, lc_buckets_sheet, SIZE_MAX);
  print_balance(&printer);
  print_checks(&printer, "Quality of the experiment", false);
  print_checks(&printer, "Quality of the code", true);
  print_hot_loops(&printer, verbose);
}
