#include "base/text.h"

#include "base/assert.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

bool lc_text_equal(const char *a, const char *b) {
  return a == b || (a && b && strcmp(a, b) == 0);
}

bool lc_text_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool lc_text_ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text), suffix_length = strlen(suffix);
  return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

const char *lc_text_after(const char *text, const char *prefix) {
  return lc_text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

const char *lc_text_after_bom(const char *text) {
  return lc_text_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

bool lc_text_matches(const char *text, const char *patterns) {
  for (size_t size; text && *patterns; patterns += size + (patterns[size] == ' ')) {
    char pattern[64] = {0};
    size = strcspn(patterns, " ");
    LC_ASSERT(size < sizeof pattern);
    if (isalpha((unsigned char)*patterns) && *patterns != *text)
      continue; // the common case, and far cheaper than fnmatch
    if (fnmatch(memcpy(pattern, patterns, size), text, 0) == 0)
      return true;
  }
  return false;
}

bool lc_words_contain(const char *words, const char *word, size_t length) {
  for (size_t size; *words; words += size + (words[size] == ' ')) {
    size = strcspn(words, " ");
    if (size == length && memcmp(words, word, length) == 0)
      return true;
  }
  return false;
}

char *lc_line_copy(struct lc_arena *arena, const char *text, size_t limit) {
  const char *start = lc_text_after_bom(text);
  char *line = lc_arena_strndup(arena, start, limit - LC_MIN(limit, (size_t)(start - text)));
  line[strcspn(line, "\r\n")] = '\0';
  return line;
}

bool lc_strings_contain(const struct lc_strings *strings, const char *text) {
  LC_EACH (string, *strings)
    if (lc_text_equal(*string, text))
      return true;
  return false;
}

void lc_strings_append(struct lc_arena *arena, struct lc_strings *strings, struct lc_strings more) {
  LC_EACH (string, more)
    LC_PUSH(arena, strings, *string);
}

struct lc_strings lc_strings_split(struct lc_arena *arena, const char *text,
                                   const char *separators) {
  struct lc_strings parts = {0};
  for (char *rest = lc_arena_strdup(arena, text); rest;)
    LC_PUSH(arena, &parts, strsep(&rest, separators));
  return parts;
}

static int compare_strings(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void lc_strings_printf(struct lc_arena *arena, struct lc_strings *strings, const char *format,
                       ...) {
  va_list values;
  va_start(values, format);
  LC_PUSH(arena, strings, lc_arena_vprintf(arena, format, values));
  va_end(values);
}

void lc_strings_sort(struct lc_strings *strings) {
  LC_SORT(*strings, compare_strings);
}

char *lc_strings_join(struct lc_arena *arena, const struct lc_strings *strings,
                      const char *separator) {
  size_t size = 1;
  LC_EACH (string, *strings)
    size += strlen(*string) + strlen(separator);
  char *joined = LC_NEW(arena, char, size), *end = joined;
  LC_EACH (string, *strings)
    end = stpcpy(stpcpy(end, string == strings->items ? "" : separator), *string);
  return joined;
}

// The Levenshtein distance, by the Wagner-Fischer method with one row of the table. "zen5" is three
// edits from "znver5", which are two insertions and one substitution.
static size_t edit_distance(const char *a, const char *b) {
  LC_SCRATCH(scratch);
  size_t length = strlen(b), *row = LC_NEW(&scratch, size_t, length + 1);
  for (size_t at = 0; at <= length; at++)
    row[at] = at;
  for (; *a; a++) {
    size_t diagonal = row[0]++;
    for (size_t at = 1; at <= length; at++) {
      bool differs = tolower((unsigned char)*a) != tolower((unsigned char)b[at - 1]);
      size_t replaced = diagonal + differs, skipped = LC_MIN(row[at], row[at - 1]) + 1;
      diagonal = row[at];
      row[at] = LC_MIN(replaced, skipped);
    }
  }
  return row[length];
}

const char *lc_strings_closest(const struct lc_strings *strings, const char *typed) {
  const char *closest = NULL;
  size_t least = SIZE_MAX;
  LC_EACH (string, *strings) {
    size_t distance = edit_distance(*string, typed);
    if (distance < least) {
      least = distance;
      closest = *string;
    }
  }
  return closest;
}
