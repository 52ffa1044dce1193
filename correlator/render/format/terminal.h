// Text for a terminal. Everything printed is escaped, line breaks too, so that nothing in a user's
// file can move the cursor or forge a line.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdio.h>

struct lc_page {
  FILE *file;
  bool has_colour;
};

enum lc_style { LC_PLAIN, LC_STRONG, LC_FAINT, LC_GOOD, LC_BAD };

// With colour only on a terminal, and never under NO_COLOR.
struct lc_page lc_page_for(FILE *file);

LC_PRINTF(3, 4)
void lc_page_print(const struct lc_page *page, enum lc_style style, const char *format, ...);
void lc_page_end_line(const struct lc_page *page);
// Prints, then ends the line.
LC_PRINTF(3, 4)
void lc_page_line(const struct lc_page *page, enum lc_style style, const char *format, ...);
// Prints `lead`, then `text` broken at spaces into lines that start under its first word.
void lc_page_paragraph(const struct lc_page *page, const char *lead, const char *text);
