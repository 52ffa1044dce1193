// From libclang's locations and strings to offsets, positions and text.
#pragma once

#include "source/ast/node.h"

// These three give a place within a macro as that of the macro's use, as DWARF does.
struct lc_offset lc_location_offset(CXSourceLocation location);
struct lc_position lc_location_position(struct lc_parse *parse, CXSourceLocation location);
struct lc_position lc_offset_position(struct lc_parse *parse, struct lc_offset at);
struct lc_text_span lc_range_span(CXSourceRange range);
struct lc_text_span lc_cursor_span(CXCursor cursor);
bool lc_span_contains(struct lc_text_span span, struct lc_offset at);
CXSourceLocation lc_node_start(const struct lc_node *node);
// Just past the cursor's last character, or past the use of the macro that holds that.
struct lc_offset lc_cursor_end(struct lc_parse *parse, CXCursor cursor);
// The text from `at` to the end of its file, which ends with a zero byte.
const char *lc_offset_text(struct lc_parse *parse, struct lc_offset at);
// Skips comments and spliced lines too.
const char *lc_skip_blanks(const char *text);
// The position of the first token after a node.
struct lc_position lc_position_after(struct lc_parse *parse, const struct lc_node *node);
// Whether the token that the cursor stands at, within a macro too, is one of `words`.
bool lc_cursor_token_is_among(CXCursor cursor, const char *words);
// Both dispose of the string.
char *lc_string_keep(struct lc_arena *arena, CXString string);
bool lc_string_is_among(CXString string, const char *words);
