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
  // A letter for each column: 'l' or 'r' to align it left or right. Further columns are 'r'.
  const char *alignment;
  unsigned indent;
  LC_ARRAY(struct lc_table_row) rows;
};

void lc_table_row(struct lc_table *table, enum lc_style style);
// Adds a cell to the last row.
LC_PRINTF(2, 3) void lc_table_cell(struct lc_table *table, const char *format, ...);
// Adds a row of column titles, given as "id|role|cycles".
void lc_table_titles(struct lc_table *table, const char *titles);
// Adds a line that is not indented and has no effect on the columns.
void lc_table_caption(struct lc_table *table, enum lc_style style, const char *text);
void lc_table_print(const struct lc_table *table, const struct lc_terminal *terminal);
