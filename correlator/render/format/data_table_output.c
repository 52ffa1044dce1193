// Data tables as text, JSON and CSV.
#include "render/format/data_table.h"
#include "render/format/escape.h"
#include "render/format/table.h"

#include <math.h>
#include <string.h>

static void print_record(const struct lc_terminal *terminal, const struct lc_data_table *record) {
  struct lc_columns shown = lc_data_table_shown(record, 1);
  int width = 0;
  LC_EACH (column, shown)
    width = LC_MAX(width, (int)strlen((*column)->title));
  LC_EACH (column, shown)
    lc_terminal_paragraph(terminal,
                          lc_arena_printf(record->arena, "  %-*s  ", width, (*column)->title),
                          lc_data_table_wording(record, 0, *column));
}

void lc_print_data_table(const struct lc_terminal *terminal, const struct lc_data_table *table,
                         size_t max_rows) {
  if (table->is_record) {
    print_record(terminal, table);
    return;
  }
  size_t rows = LC_MIN(lc_data_table_rows(table), max_rows);
  struct lc_columns shown = lc_data_table_shown(table, rows);
  char *alignment = LC_NEW(table->arena, char, shown.count + 1);
  struct lc_table text = {.arena = table->arena, .alignment = alignment, .indent = 2};
  lc_table_row(&text, LC_FAINT);
  LC_EACH (column, shown) {
    alignment[column - shown.items] = lc_column_is_text(*column) ? 'l' : 'r';
    lc_table_cell(&text, "%s", (*column)->title);
  }
  for (size_t row = 0; row < rows; row++) {
    lc_table_row(&text, LC_PLAIN);
    LC_EACH (column, shown)
      lc_table_cell(&text, "%s", lc_data_table_wording(table, row, *column));
  }
  if (rows)
    lc_table_print(&text, terminal);
  if (rows < lc_data_table_rows(table))
    lc_terminal_line(terminal, LC_FAINT, "  and %zu more", lc_data_table_rows(table) - rows);
}

static json_t *json_value(const struct lc_column *column, const struct lc_cell *value) {
  if (isnan(value->number))
    return lc_json_text(value->text);
  if (column->kind == LC_CELL_FLAG)
    return json_boolean(value->number);
  return column->kind == LC_CELL_COUNT && fabs(value->number) < 0x1p63
             ? json_integer(llround(value->number))
             : lc_json_number(value->number);
}

static json_t *json_row(const struct lc_data_table *table, size_t row) {
  json_t *object = json_object();
  LC_EACH (column, table->columns)
    if (column->key)
      lc_json_set(object, column->key, json_value(column, lc_data_table_at(table, row, column)));
  return object;
}

json_t *lc_json_data_table(const struct lc_data_table *table) {
  if (table->is_record)
    return json_row(table, 0);
  json_t *array = json_array();
  for (size_t row = 0; row < lc_data_table_rows(table); row++)
    lc_json_push(array, json_row(table, row));
  return array;
}

// An apostrophe keeps a spreadsheet from running a name or a flag as a formula.
static void print_csv_text(FILE *file, const char *text) {
  LC_SCRATCH(scratch);
  text = lc_escape_unprintable(&scratch, text);
  char first = text[strspn(text, " ")];
  fputs(first && strchr("=+-@", first) ? "\"'" : "\"", file);
  for (; *text; text++) {
    if (*text == '"')
      fputc('"', file);
    fputc(*text, file);
  }
  fputc('"', file);
}

static void print_csv_value(FILE *file, const struct lc_column *column,
                            const struct lc_cell *value) {
  if (isnan(value->number)) {
    if (value->text)
      print_csv_text(file, value->text);
  } else if (column->kind == LC_CELL_FLAG) {
    fputs(value->number ? "true" : "false", file);
  } else {
    fprintf(file, "%.12g", round(value->number * 1e4) / 1e4);
  }
}

void lc_print_csv(FILE *file, const struct lc_data_table *table) {
  for (size_t line = 0; line <= lc_data_table_rows(table); line++) {
    const char *separator = "";
    LC_EACH (column, table->columns) {
      if (!column->key)
        continue;
      fputs(separator, file);
      separator = ",";
      if (line)
        print_csv_value(file, column, lc_data_table_at(table, line - 1, column));
      else
        fputs(column->key, file);
    }
    fputc('\n', file);
  }
}
