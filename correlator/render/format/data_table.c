#include "render/format/data_table.h"

#include <math.h>

struct lc_sheet lc_sheet_create(struct lc_arena *arena, const struct lc_column *columns,
                                size_t count) {
  struct lc_sheet sheet = {.arena = arena};
  lc_sheet_add_columns(&sheet, columns, count);
  return sheet;
}

void lc_sheet_add_columns(struct lc_sheet *sheet, const struct lc_column *columns, size_t count) {
  for (size_t at = 0; at < count; at++)
    LC_PUSH(sheet->arena, &sheet->columns, columns[at]);
}

void lc_sheet_text(struct lc_sheet *sheet, const char *text) {
  lc_sheet_link(sheet, text, NULL);
}

void lc_sheet_link(struct lc_sheet *sheet, const char *text, const char *link) {
  LC_PUSH(sheet->arena, &sheet->cells, {text, NAN, link});
}

void lc_sheet_number(struct lc_sheet *sheet, double number) {
  lc_sheet_figure(sheet, number, NULL);
}

void lc_sheet_figure(struct lc_sheet *sheet, double number, const char *text) {
  LC_PUSH(sheet->arena, &sheet->cells, {.text = text, .number = isfinite(number) ? number : NAN});
}

void lc_record_text(struct lc_sheet *record, struct lc_column column, const char *text) {
  LC_PUSH(record->arena, &record->columns, column);
  lc_sheet_text(record, text);
}

void lc_record_number(struct lc_sheet *record, struct lc_column column, double number) {
  LC_PUSH(record->arena, &record->columns, column);
  lc_sheet_number(record, number);
}

size_t lc_sheet_rows(const struct lc_sheet *sheet) {
  return sheet->columns.count ? sheet->cells.count / sheet->columns.count : 0;
}

const struct lc_sheet_cell *lc_sheet_at(const struct lc_sheet *sheet, size_t row,
                                        const struct lc_column *column) {
  return sheet->cells.items + row * sheet->columns.count + (column - sheet->columns.items);
}

bool lc_column_is_text(const struct lc_column *column) {
  return column->kind == LC_CELL_TEXT || column->kind == LC_CELL_NAME;
}

bool lc_sheet_shows(const struct lc_sheet *sheet, const struct lc_column *column, size_t rows) {
  for (size_t row = 0; column->title && row < rows; row++) {
    const struct lc_sheet_cell *value = lc_sheet_at(sheet, row, column);
    if (value->text || !isnan(value->number))
      return true;
  }
  return false;
}

const char *lc_sheet_phrase(const struct lc_sheet *sheet, size_t row,
                            const struct lc_column *column) {
  const struct lc_sheet_cell *value = lc_sheet_at(sheet, row, column);
  double number = value->number;
  if (value->text || isnan(number))
    return value->text ? value->text : "";
  switch (column->kind) {
  case LC_CELL_COUNT:
    return lc_arena_printf(sheet->arena, "%.0f", number);
  case LC_CELL_PERCENT:
  case LC_CELL_SHARE:
    return lc_arena_printf(sheet->arena, "%.1f%%", number);
  case LC_CELL_SECONDS:
    return lc_arena_printf(sheet->arena, "%.2f s", number);
  case LC_CELL_FACTOR:
    return lc_arena_printf(sheet->arena, "%.2fx", number);
  case LC_CELL_FLAG:
    return number ? "yes" : "no";
  default:
    return lc_arena_printf(sheet->arena, "%.*f", number < 10 ? 2 : number < 100, number);
  }
}
