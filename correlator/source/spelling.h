// Reads source text and names without a parser.
#pragma once

#include "base/arena.h"

// The length of the identifier or number at `text`, which may be 0.
size_t lc_word_length(const char *text);
// The ")" that closes the "(" at `open`, or else the end of the text.
const char *lc_closing_parenthesis(const char *open);
// Drops the blanks at the line's end too. The line may start or end within a comment.
const char *lc_line_without_comments(const char *line, struct lc_arena *arena);
// clang names a type that has no name by its place, whatever prefix map is given:
// "(unnamed struct at /home/me/grid.cpp:2:3)::fill" gives "(unnamed struct)::fill".
const char *lc_name_without_paths(const char *name, struct lc_arena *arena);
