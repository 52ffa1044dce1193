// A sheet is a table of typed values that is filled in once and then written in any format, so that
// text, JSON, CSV and HTML cannot disagree.
#pragma once

#include "render/format/json.h"
#include "render/format/terminal.h"

enum lc_cell_kind {
  LC_CELL_TEXT,
  LC_CELL_NAME, // from the user's program: a function, a file
  LC_CELL_COUNT,
  LC_CELL_NUMBER,
  LC_CELL_PERCENT,
  LC_CELL_SHARE, // a percentage that HTML also draws as a bar
  LC_CELL_SECONDS,
  LC_CELL_FACTOR,
  LC_CELL_FLAG,
};

struct lc_column {
  const char *key;   // in JSON and CSV; NULL if it is only for people
  const char *title; // in text and HTML; NULL if it is only for scripts
  enum lc_cell_kind kind;
};

struct lc_sheet_cell {
  const char *text; // NULL if it is not known, or if the number speaks for itself
  double number;    // NaN if it is not known
  const char *link; // the id of an element of the HTML page, or NULL
};

struct lc_sheet {
  struct lc_arena *arena;
  LC_ARRAY(struct lc_column) columns;
  LC_ARRAY(struct lc_sheet_cell) cells; // row after row
};

// A sheet with the columns of a fixed array.
#define LC_SHEET(arena, columns) lc_sheet_create((arena), (columns), LC_COUNT_OF(columns))

// Adds more, before any cell is filled.
#define LC_SHEET_ADD(sheet, columns) lc_sheet_add_columns((sheet), (columns), LC_COUNT_OF(columns))

struct lc_sheet lc_sheet_create(struct lc_arena *arena, const struct lc_column *columns,
                                size_t count);
void lc_sheet_add_columns(struct lc_sheet *sheet, const struct lc_column *columns, size_t count);
// Each fills the next cell.
void lc_sheet_text(struct lc_sheet *sheet, const char *text);
void lc_sheet_link(struct lc_sheet *sheet, const char *text, const char *link);
void lc_sheet_number(struct lc_sheet *sheet, double number);
// A number for scripts and for sorting, which people read as `text`.
void lc_sheet_figure(struct lc_sheet *sheet, double number, const char *text);
// A record is a sheet of one row, and each of these adds a column to it.
void lc_record_text(struct lc_sheet *record, struct lc_column column, const char *text);
void lc_record_number(struct lc_sheet *record, struct lc_column column, double number);

size_t lc_sheet_rows(const struct lc_sheet *sheet);
const struct lc_sheet_cell *lc_sheet_at(const struct lc_sheet *sheet, size_t row,
                                        const struct lc_column *column);
bool lc_column_is_text(const struct lc_column *column);
// Whether people get to see it: it has a title, and a value in one of the first `rows` rows.
bool lc_sheet_shows(const struct lc_sheet *sheet, const struct lc_column *column, size_t rows);
// "12.5%", "1.20x", ...; empty if it is not known.
const char *lc_sheet_phrase(const struct lc_sheet *sheet, size_t row,
                            const struct lc_column *column);

void lc_print_sheet(const struct lc_page *page, const struct lc_sheet *sheet, size_t most_rows);
// One line for each column.
void lc_print_record(const struct lc_page *page, const struct lc_sheet *record);
json_t *lc_json_sheet(const struct lc_sheet *sheet);
json_t *lc_json_sheet_row(const struct lc_sheet *sheet, size_t row);
// As RFC 4180 has it, but for plain line feeds.
void lc_print_csv(FILE *file, const struct lc_sheet *sheet);
