// Small questions about strings.
#pragma once

#include "base/array.h"

#include <stdbool.h>

// NULL equals only NULL.
bool lc_text_equal(const char *a, const char *b);
bool lc_text_starts_with(const char *text, const char *prefix);
bool lc_text_ends_with(const char *text, const char *suffix);
// What follows `prefix`, or NULL if the text does not start with it.
const char *lc_text_after(const char *text, const char *prefix);
// Skips the byte order mark that some editors put before UTF-8.
const char *lc_text_after_bom(const char *text);
// Whether the text matches one of the shell patterns, which single spaces separate: "-O* -g".
// NULL matches none.
bool lc_text_matches(const char *text, const char *patterns);
// Whether the `length` bytes at `word` are one of `words`, which single spaces separate.
bool lc_words_contain(const char *words, const char *word, size_t length);
// The line that starts at `text`, without its line break, and cut after `limit` bytes.
char *lc_line_copy(struct lc_arena *arena, const char *text, size_t limit);

bool lc_strings_contain(const struct lc_strings *strings, const char *text);
void lc_strings_append(struct lc_arena *arena, struct lc_strings *strings, struct lc_strings more);
// Pushes the formatted text.
LC_PRINTF(3, 4)
void lc_strings_printf(struct lc_arena *arena, struct lc_strings *strings, const char *format, ...);
// Keeps empty parts: "a,,b" has three.
struct lc_strings lc_strings_split(struct lc_arena *arena, const char *text,
                                   const char *separators);
void lc_strings_sort(struct lc_strings *strings);
char *lc_strings_join(struct lc_arena *arena, const struct lc_strings *strings,
                      const char *separator);
// The string that the fewest edits turn `typed` into, ignoring case; NULL if there are none.
const char *lc_strings_closest(const struct lc_strings *strings, const char *typed);
