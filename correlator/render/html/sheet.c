// Sheets as HTML. The script makes their tables sort and filter.
#include "render/html/markup.h"

#include <math.h>

enum { FEWEST_ROWS_TO_FILTER = 12 };

static const char *class_of(const struct lc_column *column) {
  if (!lc_column_is_text(column))
    return "number";
  return column->kind == LC_CELL_NAME ? "name" : "text";
}

static void write_value(struct lc_html *html, const struct lc_sheet *sheet, size_t row,
                        const struct lc_column *column) {
  const struct lc_cell *value = lc_sheet_at(sheet, row, column);
  lc_html_link(html, value->link, lc_sheet_phrase(sheet, row, column));
  if (column->kind == LC_CELL_SHARE && !isnan(value->number))
    lc_html_meter(html, value->number);
}

static void write_row(struct lc_html *html, const struct lc_sheet *sheet, size_t row,
                      const bool *is_shown) {
  lc_html_open(html, "tr");
  LC_EACH (column, sheet->columns) {
    if (!is_shown[column - sheet->columns.items])
      continue;
    double number = lc_sheet_at(sheet, row, column)->number;
    if (isnan(number))
      lc_html_open(html, "td class=%s", class_of(column));
    else
      lc_html_open(html, "td class=number data-value=%.6g", number);
    write_value(html, sheet, row, column);
    lc_html_close(html);
  }
  lc_html_close(html);
}

// Returns for each column whether it is shown.
static const bool *write_titles(struct lc_html *html, const struct lc_sheet *sheet, size_t rows) {
  bool *is_shown = LC_NEW(html->arena, bool, sheet->columns.count);
  lc_html_open(html, "thead");
  lc_html_open(html, "tr");
  LC_EACH (column, sheet->columns) {
    if (!lc_sheet_shows(sheet, column, rows))
      continue;
    is_shown[column - sheet->columns.items] = true;
    lc_html_open(html, "th class=%s", class_of(column));
    lc_html_element(html, "button", "%s", column->title);
    lc_html_close(html);
  }
  lc_html_close(html);
  lc_html_close(html);
  return is_shown;
}

void lc_html_sheet(struct lc_html *html, const struct lc_sheet *sheet, size_t most_rows) {
  size_t rows = LC_MIN(lc_sheet_rows(sheet), most_rows);
  if (!rows) {
    lc_html_element(html, "p class=faint", "None.");
    return;
  }
  lc_html_open(html, "div class=sheet");
  if (rows >= FEWEST_ROWS_TO_FILTER)
    fputs("<input type=search placeholder=Filter aria-label=Filter>", html->file);
  lc_html_open(html, "div class=scroll");
  lc_html_open(html, "table");
  const bool *is_shown = write_titles(html, sheet, rows);
  lc_html_open(html, "tbody");
  for (size_t row = 0; row < rows; row++)
    write_row(html, sheet, row, is_shown);
  lc_html_close(html);
  lc_html_close(html);
  lc_html_close(html);
  if (rows < lc_sheet_rows(sheet))
    lc_html_element(html, "p class=faint", "JSON and CSV have %zu more.",
                    lc_sheet_rows(sheet) - rows);
  lc_html_close(html);
}

void lc_html_record(struct lc_html *html, const struct lc_sheet *record) {
  lc_html_open(html, "dl");
  LC_EACH (column, record->columns)
    if (lc_sheet_shows(record, column, 1)) {
      lc_html_element(html, "dt", "%s", column->title);
      lc_html_open(html, "dd class=%s", class_of(column));
      write_value(html, record, 0, column);
      lc_html_close(html);
    }
  lc_html_close(html);
}
