// The text that a report starts with: where the time goes, and what to do first.
#include "base/text.h"
#include "render/loops/wording.h"
#include "render/report/output.h"

#include <string.h>

enum { SCREEN_LINES = 24, FEWEST_ROWS = 3, MOST_ROWS = 5, FEWEST_ACTIONS = 2, MOST_ACTIONS = 3 };

struct printer {
  const struct lc_terminal *terminal;
  const struct lc_report *report;
  size_t rows, actions;
  bool is_brief;
  struct lc_arena *arena;
};

// A brief table does not count the rows that it leaves out.
static void print_table(const struct printer *printer, lc_report_table_fn *fill, size_t rows) {
  struct lc_data_table table = {.arena = printer->arena};
  fill(&table, printer->report);
  if (printer->is_brief && lc_data_table_rows(&table) > rows)
    table.cells.count = rows * table.columns.count;
  lc_print_data_table(printer->terminal, &table, rows);
}

static void print_loops(const struct printer *printer) {
  const struct lc_report *report = printer->report;
  print_table(printer, lc_accounts_table, printer->rows);
  bool has_joint = false;
  for (size_t at = 0; at < LC_MIN(report->hot_loops.count, printer->rows); at++)
    has_joint |= !isnan(lc_joint_cycles(&report->hot_loops.items[at]));
  if (has_joint)
    lc_terminal_paragraph(printer->terminal, "  ", lc_joint_footnote);
  if (report->program)
    lc_terminal_paragraph(printer->terminal, "  ",
                          lc_arena_printf(printer->arena, "Modelled for %s.",
                                          lc_wording_cpu(report->program, printer->arena)));
}

static void print_time(const struct printer *printer) {
  const struct lc_report *report = printer->report;
  lc_terminal_line(printer->terminal, LC_STRONG,
                   "== Where the time goes, with each loop's cycles per iteration ==");
  struct lc_time_shares shares = lc_time_shares_of(report, printer->arena);
  struct lc_strings labels = {0};
  LC_EACH (share, shares)
    LC_PUSH(printer->arena, &labels, share->label);
  lc_terminal_paragraph(printer->terminal, "  ", lc_strings_join(printer->arena, &labels, ", "));
  if (report->hot_loops.count)
    print_loops(printer);
  if (lc_is_mostly_outside_loops(report))
    print_table(printer, lc_functions_table, LC_MIN(printer->rows, MOST_ROWS));
}

static void print_action(const struct printer *printer, const struct lc_action *action) {
  static const char indent[] = "               ", under[] = "                 ";
  const struct lc_terminal *terminal = printer->terminal;
  lc_terminal_print(terminal, LC_GOOD, "  %5s %5s  ",
                    action->is_upper_bound && !isnan(action->speedup) ? "up to" : "",
                    lc_wording_speedup(action, printer->arena));
  const char *subject =
      lc_wording_subject(action, printer->is_brief ? 2 : LC_MAX_NAMED_LOOPS, printer->arena);
  if (!isnan(action->coverage))
    subject = lc_arena_printf(printer->arena, "%s, %.1f%% of the run", subject, action->coverage);
  lc_terminal_wrap(terminal, LC_STRONG, strlen(indent), subject);
  lc_terminal_paragraph(terminal, indent, action->action);
  lc_terminal_paragraph(terminal, under, lc_wording_action_grounds(action, printer->arena));
}

static void print_summary(const struct printer *printer) {
  const struct lc_terminal *terminal = printer->terminal;
  const struct lc_report *report = printer->report;
  lc_terminal_line(terminal, LC_STRONG, "%s", lc_wording_run(report, printer->arena));
  LC_EACH (check, report->checks)
    if (check->is_warning)
      lc_terminal_paragraph(terminal, "  !!  ", lc_wording_check(check, printer->arena));
  if (!printer->is_brief)
    lc_terminal_end_line(terminal);
  print_time(printer);
  lc_terminal_heading(terminal, "== Most worth doing, with the gain for the whole program ==");
  LC_EACH (action, report->actions)
    if (action->rank < printer->actions)
      print_action(printer, action);
  if (!report->actions.count)
    lc_terminal_line(terminal, LC_PLAIN, "  Nothing was found that would pay.");
  if (printer->is_brief)
    lc_terminal_line(terminal, LC_FAINT,
                     "--verbose prints the rest, and --html writes it as a page.");
}

static bool fits_screen(struct printer printer) {
  char *text;
  size_t size, lines = 0;
  const struct lc_terminal memory = {.file = lc_check_allocation(open_memstream(&text, &size))};
  printer.terminal = &memory;
  print_summary(&printer);
  fclose(memory.file);
  for (size_t at = 0; at < size; at++)
    lines += text[at] == '\n';
  free(text);
  return lines <= SCREEN_LINES;
}

// Rows give way first, and then an action, which may leave room for them again.
static void fit_to_screen(struct printer *printer) {
  for (printer->actions = MOST_ACTIONS; printer->actions >= FEWEST_ACTIONS; printer->actions--)
    for (printer->rows = MOST_ROWS; printer->rows >= FEWEST_ROWS; printer->rows--)
      if (fits_screen(*printer))
        return;
  printer->actions = FEWEST_ACTIONS;
  printer->rows = FEWEST_ROWS;
}

void lc_print_report_summary(const struct lc_terminal *terminal, const struct lc_report *report,
                             size_t top) {
  LC_SCRATCH(scratch);
  struct printer printer = {terminal, report, top, MOST_ACTIONS, true, &scratch};
  if (!top)
    fit_to_screen(&printer);
  print_summary(&printer);
}

void lc_print_report_opening(const struct lc_terminal *terminal, const struct lc_report *report,
                             size_t top) {
  LC_SCRATCH(scratch);
  print_summary(&(struct printer){terminal, report, top, LC_MAX_ACTIONS, false, &scratch});
}
