// The formats of `compare` on profiles. CSV is one of the tables that JSON has.
#pragma once

#include "render/format/data_table.h"
#include "runs/runs.h"

// text.c. A table has `top` rows; 0 asks for the usual number.
void lc_print_runs_summary(const struct lc_terminal *terminal, const struct lc_runs *runs,
                           size_t top);
void lc_print_whole_runs(const struct lc_terminal *terminal, const struct lc_runs *runs,
                         size_t top);

// json.c. Each is given an empty table.
typedef void lc_runs_table_fn(struct lc_data_table *table, const struct lc_runs *runs);
void lc_json_print_runs(FILE *file, const struct lc_runs *runs);

struct lc_runs_table {
  const char *key; // in JSON and for --csv
  lc_runs_table_fn *fill;
};

// The last has no key.
extern const struct lc_runs_table lc_runs_tables[];

// html/page.c
void lc_write_html_runs(FILE *file, const struct lc_runs *runs);
