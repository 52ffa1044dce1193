// Users' text in GitHub's Markdown. Each result is one line that cannot start markup, a link, a
// mention or a table cell.
#pragma once

#include "base/array.h"

#include <stdio.h>

const char *lc_markdown_text(const char *text, struct lc_arena *arena);
// As a code span, for use outside tables.
const char *lc_markdown_code(const char *text, struct lc_arena *arena);
// A fenced block, then an empty line.
void lc_markdown_block(FILE *file, const char *language, const struct lc_strings *lines);
