// Reads what `phoronix-test-suite result-file-to-text` prints:
//
//   Ngspice 34
//   Circuit: C2670
//   Seconds < Lower Is Better
//   GCC 12 ... 91.50 |=========
//   Clang 19 . 89.12 |========
//
// Text copied from a web page has often lost its line breaks, so this goes by words: a heading ends
// with "Is Better", and a build's name ends with dots. Line breaks, where there are any, only tell
// where a title and its unit begin.
#include "base/text.h"
#include "diff/suite.h"

#include <math.h>
#include <string.h>

enum { HEADING_WORDS = 4, MOST_TITLE_WORDS = 60, MOST_BYTES = 16 << 20 };

struct word {
  const char *text;
  unsigned breaks_before;
};

struct reader {
  struct lc_suite *suite;
  LC_ARRAY(struct word) words;
  bool has_lines;
  size_t scores, empty_rows;
};

static size_t blank_length(const char *text) {
  static const char no_break_space[] = "\xc2\xa0";
  if (lc_text_starts_with(text, no_break_space))
    return strlen(no_break_space);
  if (lc_text_starts_with(text, "\033[")) { // a colour
    size_t length = 2 + strspn(text + 2, "0123456789;");
    return length + (text[length] == 'm');
  }
  return *text && strchr(" \t\r\n", *text);
}

static void split_words(struct reader *reader, const char *text, struct lc_arena *arena) {
  unsigned breaks = 0;
  while (*text) {
    if (blank_length(text)) {
      breaks += *text == '\n' || (*text == '\r' && text[1] != '\n');
      text += blank_length(text);
      continue;
    }
    const char *start = text;
    while (*text && !blank_length(text))
      text++;
    LC_PUSH(arena, &reader->words, {lc_arena_strndup(arena, start, text - start), breaks});
    breaks = 0;
  }
}

static const char *word_at(const struct reader *reader, size_t at) {
  return at < reader->words.count ? reader->words.items[at].text : "";
}

static const char *join(const struct reader *reader, size_t first, size_t end) {
  LC_SCRATCH(scratch);
  struct lc_strings parts = {0};
  for (size_t at = first; at < end; at++) {
    if (at > first)
      LC_PUSH(&scratch, &parts, reader->words.items[at].breaks_before ? " - " : " ");
    LC_PUSH(&scratch, &parts, word_at(reader, at));
  }
  return lc_strings_join(reader->suite->arena, &parts, "");
}

// Where the next "> Higher Is Better" or "< Lower Is Better" starts, or the end.
static size_t find_heading(const struct reader *reader, size_t at) {
  for (; at < reader->words.count; at++) {
    const char *way = word_at(reader, at + 1);
    if ((lc_text_equal(way, "Higher") || lc_text_equal(way, "Lower")) &&
        lc_text_equal(word_at(reader, at + 2), "Is") &&
        lc_text_equal(word_at(reader, at + 3), "Better"))
      break;
  }
  return at;
}

// Back from `end` to a word after so many line breaks, or to `first`.
static size_t back_to_break(const struct reader *reader, size_t first, size_t end,
                            unsigned breaks) {
  size_t at = end - (end > first);
  while (at > first && reader->words.items[at].breaks_before < breaks)
    at--;
  return at;
}

// A title follows a blank line, or the field with which the description of a system ends.
static size_t find_title(const struct reader *reader, size_t first, size_t end) {
  static const char last_fields[] = "File-System: Resolution: Layer:";
  size_t start = back_to_break(reader, first, end, 2);
  for (size_t at = start; !reader->scores && at + 2 < end; at++)
    if (lc_words_contain(last_fields, word_at(reader, at), strlen(word_at(reader, at))) &&
        (*word_at(reader, at) != 'R' || lc_text_equal(word_at(reader, at - 1), "Screen")))
      start = at + 2;
  return end - LC_MIN(end - start, MOST_TITLE_WORDS);
}

static bool is_dots(const char *word) {
  return *word && !word[strspn(word, ".")];
}

// The number at `at`, if a bar follows it; else NaN.
static double value_at(const struct reader *reader, size_t at) {
  char *end;
  double value = strtod(word_at(reader, at), &end);
  return !*end && isfinite(value) && *word_at(reader, at + 1) == '|' ? value : NAN;
}

// Reads the benchmark whose heading is at `heading`. `*next` is the first word that is not yet
// read.
static struct lc_error *read_benchmark(struct reader *reader, size_t heading, size_t *next) {
  size_t title = find_title(reader, *next, heading);
  size_t unit = reader->has_lines ? back_to_break(reader, title, heading, 1) : title;
  const char *name = join(reader, title, unit > title ? unit : heading);
  const char *unit_name = unit > title ? join(reader, unit, heading) : NULL;
  bool higher_is_better = lc_text_equal(word_at(reader, heading + 1), "Higher");

  *next = heading + HEADING_WORDS;
  for (size_t at = *next, end = find_heading(reader, at); at < end; at++) {
    if (at <= *next || !is_dots(word_at(reader, at)))
      continue;
    const char *build = join(reader, back_to_break(reader, *next, at, 1), at);
    double value = value_at(reader, at + 1);
    *next = isnan(value) ? at + 1 : at + 3;
    if (value > 0)
      LC_TRY(lc_suite_add(reader->suite, name, unit_name, higher_is_better, build,
                          (struct lc_score){.value = value}));
    else
      reader->empty_rows++;
    reader->scores += value > 0;
  }
  return NULL;
}

struct lc_error *lc_suite_read_phoronix(struct lc_suite *suite,
                                        const struct lc_results_file *file) {
  if (file->text.size > MOST_BYTES)
    return lc_error_format("%s is over 16 MiB; compare fewer results at a time", file->path);
  LC_SCRATCH(scratch);
  struct reader reader = {.suite = suite};
  split_words(&reader, file->text.bytes, &scratch);
  size_t next = 0, heading;
  while ((heading = find_heading(&reader, next)) < reader.words.count) {
    size_t first_row = heading + HEADING_WORDS;
    reader.has_lines =
        first_row < reader.words.count && reader.words.items[first_row].breaks_before;
    LC_TRY(read_benchmark(&reader, heading, &next));
  }
  if (!reader.scores)
    return lc_error_format("%s holds no results; give what `hyperfine --export-json` or "
                           "`phoronix-test-suite result-file-to-text` writes",
                           file->path);
  if (reader.empty_rows)
    lc_notes_add(suite->notes, "rows of %s that have no positive result are left out: %zu",
                 file->path, reader.empty_rows);
  return NULL;
}
