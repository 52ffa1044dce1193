// The text of `report --verbose`: the summary, then the evidence.
#include "base/text.h"
#include "render/loops/explain_text.h"
#include "render/loops/wording.h"
#include "render/report/output.h"

#include "render/format/table.h"

enum { USUAL_ROWS = 10, CURVE_POINTS = 5 };

struct printer {
  const struct lc_terminal *terminal;
  const struct lc_report *report;
  size_t top;
  struct lc_arena *arena;
};

static void print_heading(const struct printer *printer, const char *title) {
  lc_terminal_heading(printer->terminal, "== %s ==", title);
}

// Under its title, or else after an empty line.
static void print_table(const struct printer *printer, const char *title, lc_report_table_fn *fill,
                        size_t max_rows) {
  if (title)
    print_heading(printer, title);
  else
    lc_terminal_end_line(printer->terminal);
  struct lc_data_table table = {.arena = printer->arena};
  fill(&table, printer->report);
  lc_print_data_table(printer->terminal, &table, max_rows);
}

// The speedup after each of the first loops.
static void print_curves(const struct printer *printer) {
  struct lc_table table = {.arena = printer->arena, .alignment = "llllll", .indent = 2};
  lc_table_add(&table, LC_FAINT, "if|loop (speedup so far)");
  LC_EACH (potential, printer->report->potentials) {
    if (!potential->steps.count)
      continue;
    struct lc_strings points = {0};
    for (size_t at = 0; at < LC_MIN(potential->steps.count, CURVE_POINTS); at++)
      lc_strings_printf(printer->arena, &points, "%u (%.2fx)",
                        potential->steps.items[at].binary_loop.loop->id,
                        potential->steps.items[at].speedup);
    lc_table_add(&table, LC_PLAIN, "%s|%s", potential->label,
                 lc_strings_join(printer->arena, &points, ", "));
  }
  if (table.rows.count < 2)
    return;
  lc_terminal_end_line(printer->terminal);
  lc_table_print(&table, printer->terminal);
}

static void print_checks(const struct printer *printer, const char *title, bool about_code) {
  static const char *const marks[] = {
      [LC_UNKNOWN] = "  ?   ", [LC_NO] = "  !!  ", [LC_YES] = "  ok  "};
  print_heading(printer, title);
  LC_EACH (check, printer->report->checks)
    if (check->is_about_code == about_code)
      lc_terminal_paragraph(printer->terminal, marks[check->passed],
                            lc_wording_check(check, printer->arena));
}

static void print_balance(const struct printer *printer) {
  const struct lc_balance *balance = &printer->report->balance;
  print_table(printer, "Load balance", lc_balance_record, 1);
  if (balance->processes.count > 1)
    print_table(printer, NULL, lc_processes_table, printer->top);
  if (balance->threads.count > balance->processes.count)
    print_table(printer, NULL, lc_threads_table, printer->top);
}

static void print_roofline(const struct printer *printer) {
  print_table(printer, "Roofline", lc_roofline_record, 1);
  if (printer->report->roofline.dots.count)
    print_table(printer, NULL, lc_roofline_loops_table, printer->top);
  lc_terminal_end_line(printer->terminal);
  lc_terminal_paragraph(printer->terminal, "  ",
                        lc_wording_roofline(printer->report, printer->arena));
}

static void print_loop_tables(const struct printer *printer) {
  if (!printer->report->hot_loops.count)
    return;
  print_table(printer, "Source loops", lc_hot_loops_table, printer->top);
  print_table(printer, "Binary loops", lc_binary_loops_table, printer->top);
  print_roofline(printer);
  print_table(printer, "Potential speedups of the whole program", lc_potentials_table, SIZE_MAX);
  print_curves(printer);
}

void lc_print_hot_loop(const struct lc_terminal *terminal, const struct lc_hot_loop *hot,
                       bool verbose) {
  LC_SCRATCH(scratch);
  lc_print_instance(terminal, hot->module->analysed, hot->source_loop, &hot->loops, verbose);
  struct lc_data_table issues = {.arena = &scratch};
  lc_own_issues_table(&issues, hot);
  if (!lc_data_table_rows(&issues))
    return;
  lc_terminal_heading(terminal, "Issues: %u points, for how much they hinder tuning", hot->points);
  lc_print_data_table(terminal, &issues, SIZE_MAX);
}

static void print_hot_loops(const struct printer *printer) {
  const struct lc_report *report = printer->report;
  for (size_t at = 0; at < LC_MIN(report->hot_loops.count, printer->top); at++) {
    const struct lc_hot_loop *hot = &report->hot_loops.items[at];
    if (!hot->has_detail)
      break;
    print_heading(printer,
                  lc_arena_printf(printer->arena, "Hot loop %zu: %s%s%s", at + 1, hot->name,
                                  hot->source_loop ? " of " : "",
                                  hot->source_loop ? lc_path_name(hot->module->path) : ""));
    lc_print_hot_loop(printer->terminal, hot, true);
  }
}

void lc_print_whole_report(const struct lc_terminal *terminal, const struct lc_report *report,
                           size_t top) {
  LC_SCRATCH(scratch);
  const struct printer printer = {terminal, report, top ? top : USUAL_ROWS, &scratch};
  lc_print_report_opening(terminal, report, printer.top);
  print_table(&printer, "Experiment", lc_experiment_record, 1);
  print_table(&printer, "Global metrics", lc_metrics_record, 1);
  print_table(&printer, "Time by category", lc_categories_table, SIZE_MAX);
  print_table(&printer, "Functions", lc_functions_table, printer.top);
  print_loop_tables(&printer);
  print_table(&printer, "How flat the profile is", lc_buckets_table, SIZE_MAX);
  print_balance(&printer);
  print_checks(&printer, "Quality of the experiment", false);
  print_checks(&printer, "Quality of the code", true);
  print_hot_loops(&printer);
}
