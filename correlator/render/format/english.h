// Pieces of English sentences.
#pragma once

#include "base/array.h"

// "s", unless the count is 1.
const char *lc_plural(double count);
// "a", "a and b", "a, b and c"
const char *lc_wording_list(const struct lc_strings *items, struct lc_arena *arena);
// `format` filled with `text`, as in " (%s)"; empty if the text is NULL or empty.
const char *lc_wording_optional(const char *format, const char *text, struct lc_arena *arena);
