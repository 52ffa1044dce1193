// The text of `compare` on profiles: the runs, then the code that makes the difference.
#include "base/text.h"
#include "render/runs/tables.h"
#include "render/runs/wording.h"

enum { SUMMARY_ROWS = 5, USUAL_ROWS = 20, SUMMARY_NOTES = 3 };

struct printer {
  const struct lc_terminal *terminal;
  const struct lc_runs *runs;
  size_t top;
  bool is_brief;
  struct lc_arena *arena;
};

// Under its title, or else after an empty line.
static void print_table(const struct printer *printer, const char *title, lc_runs_table_fn *fill) {
  struct lc_data_table table = {.arena = printer->arena};
  fill(&table, printer->runs);
  if (!table.cells.count)
    return;
  if (title)
    lc_terminal_heading(printer->terminal, "== %s ==", title);
  else
    lc_terminal_end_line(printer->terminal);
  lc_print_data_table(printer->terminal, &table, SIZE_MAX);
}

// A summary does not count the rows that it leaves out, unless they stand out.
static void print_rows(const struct printer *printer, const struct lc_runs_rows *rows) {
  struct lc_rows_view view = {*rows, .is_brief = printer->is_brief};
  while (printer->is_brief && view.rows.count > printer->top && !LC_LAST(view.rows)->stands_out)
    view.rows.count--;
  struct lc_data_table table = {.arena = printer->arena};
  lc_rows_table(&table, printer->runs, &view);
  if (view.rows.count)
    lc_print_data_table(printer->terminal, &table, printer->top);
}

// Returns whether there was something to say.
static bool print_code(const struct printer *printer, const struct lc_runs_row *row, size_t at,
                       bool is_first) {
  const struct lc_runs *runs = printer->runs;
  const struct lc_row_time *time = &row->times[at];
  const char *code = lc_wording_code(runs, row, at, printer->arena);
  if (!*code)
    return false;
  if (is_first)
    lc_terminal_end_line(printer->terminal);
  const char *run =
      runs->count > 2 ? lc_arena_printf(printer->arena, " in %s", runs->items[at]->label) : "";
  lc_terminal_paragraph(
      printer->terminal,
      lc_arena_printf(printer->arena, "  %s%s: ", lc_wording_row(row, printer->arena), run), code);
  if (time->cause && !printer->is_brief)
    lc_terminal_paragraph(printer->terminal, "      ", time->cause->evidence);
  return true;
}

static void print_code_changes(const struct printer *printer, const struct lc_runs_rows *rows) {
  const struct lc_runs *runs = printer->runs;
  size_t printed = 0, most = printer->is_brief ? SUMMARY_NOTES : SIZE_MAX;
  for (size_t index = 0; index < LC_MIN(rows->count, printer->top) && printed < most; index++)
    for (size_t at = 1; at < runs->count; at++)
      if (!printer->is_brief || at == rows->items[index]->telling_run)
        printed += print_code(printer, rows->items[index], at, !printed);
}

static void print_section(const struct printer *printer, const char *kind,
                          const struct lc_runs_rows *rows) {
  if (!rows->count)
    return;
  lc_terminal_heading(printer->terminal,
                      "== %s ==", lc_wording_rows_title(printer->runs, kind, rows, printer->arena));
  print_rows(printer, rows);
  print_code_changes(printer, rows);
}

static void print_builds(const struct printer *printer) {
  const struct lc_runs *runs = printer->runs;
  for (size_t at = 1; at < runs->count; at++) {
    const struct lc_run *run = runs->items[at];
    if (run->build_changes.count)
      lc_terminal_paragraph(printer->terminal,
                            lc_arena_printf(printer->arena, "  %s: ", run->label),
                            lc_strings_join(printer->arena, &run->build_changes, ", "));
  }
}

static void print_summary(const struct printer *printer) {
  const struct lc_runs *runs = printer->runs;
  lc_terminal_line(printer->terminal, LC_STRONG, "%s",
                   lc_wording_runs_headline(runs, printer->arena));
  LC_EACH (warning, runs->warnings)
    lc_terminal_paragraph(printer->terminal, "  !!  ", warning->text);
  print_table(printer, NULL, lc_runs_overview_table);
  print_builds(printer);
  if (runs->scaling) {
    lc_terminal_heading(printer->terminal, "== What stops the scaling ==");
    lc_terminal_paragraph(printer->terminal, "  ", lc_wording_losses(runs, printer->arena));
    lc_terminal_end_line(printer->terminal);
    print_rows(printer, &runs->regions);
  }
  print_section(printer, "Loops", &runs->loops);
  if (!runs->scaling || !printer->is_brief)
    print_section(printer, "Functions", &runs->functions);
}

void lc_print_runs_summary(const struct lc_terminal *terminal, const struct lc_runs *runs,
                           size_t top) {
  LC_SCRATCH(scratch);
  print_summary(&(struct printer){terminal, runs, top ? top : SUMMARY_ROWS, true, &scratch});
  lc_terminal_end_line(terminal);
  lc_terminal_line(terminal, LC_FAINT,
                   "--verbose prints the rest, and --html writes it as a page.");
}

void lc_print_whole_runs(const struct lc_terminal *terminal, const struct lc_runs *runs,
                         size_t top) {
  LC_SCRATCH(scratch);
  const struct printer printer = {terminal, runs, top ? top : USUAL_ROWS, false, &scratch};
  print_summary(&printer);
  if (runs->scaling)
    print_table(&printer, "Time lost against perfect scaling", lc_losses_table);
  else
    print_section(&printer, "Regions and the code outside them", &runs->regions);
  print_table(&printer, "CPU time by category", lc_categories_by_run_table);
  print_table(&printer, "Global metrics", lc_metrics_by_run_table);
  print_table(&printer, "What differs between the experiments", lc_differences_by_run_table);
}
