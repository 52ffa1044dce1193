// Rows of cells, printed in columns as wide as their widest cell. An empty column is left out.
#pragma once

#include "render/format/terminal.h"

struct lc_table_row {
  enum lc_style style;
  bool is_caption; // one cell that spans the table
  struct lc_strings cells;
};

struct lc_table {
  struct lc_arena *arena;
  // A character for each column: 'l' aligns it left. All other columns are aligned right.
  const char *alignment;
  unsigned indent;
  LC_ARRAY(struct lc_table_row) rows;
};

void lc_table_row(struct lc_table *table, enum lc_style style);
// Adds a cell to the last row.
LC_PRINTF(2, 3) void lc_table_cell(struct lc_table *table, const char *format, ...);
// Adds a row with its first cells, which each '|' of the format separates: "%u|%s|%.2f".
LC_PRINTF(3, 4)
void lc_table_add(struct lc_table *table, enum lc_style style, const char *format, ...);
// Adds a line that is not indented and has no effect on the columns.
void lc_table_caption(struct lc_table *table, enum lc_style style, const char *text);
void lc_table_print(const struct lc_table *table, const struct lc_terminal *terminal);
