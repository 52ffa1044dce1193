#include "render/format/table.h"

#include "render/format/escape.h"

#include <string.h>

enum { COLUMN_GAP = 2 };

void lc_table_row(struct lc_table *table, enum lc_style style) {
  LC_PUSH(table->arena, &table->rows, {.style = style});
}

void lc_table_cell(struct lc_table *table, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *text = lc_arena_vprintf(table->arena, format, values);
  va_end(values);
  LC_PUSH(table->arena, &LC_LAST(table->rows).cells, lc_escape_unprintable(table->arena, text));
}

// Each cell is what its part of the format adds to the text, so a '|' in a value stays text.
void lc_table_add(struct lc_table *table, enum lc_style style, const char *format, ...) {
  LC_SCRATCH(scratch);
  lc_table_row(table, style);
  for (size_t end = 0, printed = 0; end <= strlen(format); end++) {
    end += strcspn(format + end, "|");
    va_list values;
    va_start(values, format);
    const char *text = lc_arena_vprintf(&scratch, lc_arena_strndup(&scratch, format, end), values);
    va_end(values);
    lc_table_cell(table, "%s", text + printed);
    printed = strlen(text) + strlen("|");
  }
}

void lc_table_caption(struct lc_table *table, enum lc_style style, const char *text) {
  lc_table_row(table, style);
  LC_LAST(table->rows).is_caption = true;
  lc_table_cell(table, "%s", text);
}

static struct lc_indices column_widths(const struct lc_table *table, struct lc_arena *arena) {
  struct lc_indices widths = {0};
  LC_EACH (row, table->rows)
    for (size_t column = 0; column < row->cells.count && !row->is_caption; column++) {
      if (column == widths.count)
        LC_PUSH(arena, &widths, 0);
      uint32_t width = (uint32_t)lc_text_width(row->cells.items[column]);
      widths.items[column] = LC_MAX(widths.items[column], width);
    }
  return widths;
}

static void print_row(const struct lc_table *table, const struct lc_table_row *row,
                      struct lc_indices widths, const struct lc_terminal *terminal) {
  size_t spaces = table->indent; // owed, and dropped if nothing follows them
  for (size_t column = 0; column < LC_MIN(row->cells.count, widths.count); column++) {
    const char *cell = row->cells.items[column];
    size_t padding = widths.items[column] - lc_text_width(cell);
    bool left = column < strlen(table->alignment) && table->alignment[column] == 'l';
    spaces += left ? 0 : padding;
    if (*cell) {
      lc_terminal_print(terminal, row->style, "%*s%s", (int)spaces, "", cell);
      spaces = 0;
    }
    spaces += left ? padding : 0;
    if (widths.items[column])
      spaces += COLUMN_GAP;
  }
  lc_terminal_end_line(terminal);
}

void lc_table_print(const struct lc_table *table, const struct lc_terminal *terminal) {
  LC_SCRATCH(scratch);
  struct lc_indices widths = column_widths(table, &scratch);
  LC_EACH (row, table->rows) {
    if (row->is_caption)
      lc_terminal_line(terminal, row->style, "%s", row->cells.items[0]);
    else
      print_row(table, row, widths, terminal);
  }
}
