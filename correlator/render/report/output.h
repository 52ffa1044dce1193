// The formats of `report`. CSV is one of its data tables.
#pragma once

#include "render/report/tables.h"

// summary.c. It has `top` loops; 0 asks for what fits one screen.
void lc_print_report_summary(const struct lc_terminal *terminal, const struct lc_report *report,
                             size_t top);
// The same with all actions, as the whole report opens.
void lc_print_report_opening(const struct lc_terminal *terminal, const struct lc_report *report,
                             size_t top);
// text.c. A table shows `top` rows, and so many loops are explained.
void lc_print_whole_report(const struct lc_terminal *terminal, const struct lc_report *report,
                           size_t top);
// What `explain` says of a loop.
void lc_print_hot_loop(const struct lc_terminal *terminal, const struct lc_hot_loop *hot,
                       bool verbose);
// json.c
void lc_json_print_report(FILE *file, const struct lc_report *report);
// html/page.c
void lc_write_html_report(FILE *file, const struct lc_report *report);
