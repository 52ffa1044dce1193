// Small questions about strings.
#pragma once

#include "base/array.h"

#include <stdbool.h>

// NULL equals only NULL.
bool lc_text_equal(const char *a, const char *b);
bool lc_text_starts_with(const char *text, const char *prefix);
bool lc_text_ends_with(const char *text, const char *suffix);
// Whether the `length` bytes at `word` are one of `words`, which single spaces separate.
bool lc_words_contain(const char *words, const char *word, size_t length);
// The line that starts at `text`, without its line break, and cut after `limit` bytes.
char *lc_line_copy(struct lc_arena *arena, const char *text, size_t limit);

bool lc_strings_contain(const struct lc_strings *strings, const char *text);
void lc_strings_sort(struct lc_strings *strings);
char *lc_strings_join(struct lc_arena *arena, const struct lc_strings *strings,
                      const char *separator);
// The string that the fewest edits turn `typed` into, ignoring case; NULL if there are none.
const char *lc_strings_closest(const struct lc_strings *strings, const char *typed);
