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
//
// The description may be an empty line. A line graph has "MIN: 1.0 AVG: 2.0 MAX: 3.0" and a box
// plot for its number and bar. A result that has no better direction, such as a pass or a count of
// wins, has no "Is Better", and its rows must not be taken for more of the benchmark before it.
#include "suite/phoronix.h"

#include "base/text.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { HEADING_WORDS = 4, MAX_TITLE_WORDS = 60, MAX_BYTES = 16 << 20 };
enum { MAX_NAME_OVERHANG = 20 };

struct word {
  const char *text;
  unsigned breaks_before;
};

struct row {
  const char *benchmark, *unit, *build;
  bool higher_is_better;
  struct lc_score score;
};

struct reader {
  struct lc_suite *suite;
  LC_ARRAY(struct word) words;
  bool has_lines;
  LC_ARRAY(struct row) rows;
  struct lc_strings headings, builds;
  size_t empty_rows, derived, undirected;
};

// The headings of what the suite and its modules work out from the tests' results, or measure
// besides them.
static const char *const derived_headings[] = {
    // Summaries.
    "*Geometric Mean Of *", "*Harmonic Mean Of *", "* Result Composite *",
    "* Geometric Mean Geometric Mean", "*Meta Performance Per *", "*Cost To Run Tests *",
    // A result divided by a reading, a price or a count.
    "* Per Watt", "* Per Watts", "* Per Celsius", "* Per Megahertz", "* Per Percent",
    "* Per Megabytes", "* Per Dollar", "* x Dollar", "* Performance / Cost *", "* [[]Perf Per *",
    "* [[]Power Efficiency Using *", "* Performance Per Core *", "* Performance Per Thread *",
    "* Performance Per Clock *", "* Performance Per Memory Channel *",
    // The suite's own clock, and a game's frame times beside its frame rate.
    "* Test Run Time *Seconds", "* Test Install Time Seconds", "* Test Install Size Bytes",
    "* - Total Frame Time Milliseconds",
    // Linux perf's counters.
    "* Page Faults (*) Faults", "* Context Switches (*) Context Switches",
    "* CPU Migrations (*) CPU Migrations", "* Misses (*) *Misses", "* User Time (*) Seconds",
    "* Kernel/System Time (*) Seconds", "* Stalled Cycles *) Cycles Idle",
    "* Instructions (*) Instructions"};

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

static bool is_word(const struct reader *reader, size_t at, const char *words) {
  return lc_words_contain(words, word_at(reader, at), strlen(word_at(reader, at)));
}

static const char *join(const struct reader *reader, size_t first, size_t end,
                        const char *line_break) {
  LC_SCRATCH(scratch);
  struct lc_strings parts = {0};
  for (size_t at = first; at < end; at++) {
    if (at > first)
      LC_PUSH(&scratch, &parts, reader->words.items[at].breaks_before ? line_break : " ");
    LC_PUSH(&scratch, &parts, word_at(reader, at));
  }
  return lc_strings_join(reader->suite->arena, &parts, "");
}

// Where the next "> Higher Is Better" or "< Lower Is Better" starts, or the end.
static size_t find_heading(const struct reader *reader, size_t at) {
  for (; at < reader->words.count; at++)
    if (is_word(reader, at + 1, "Higher Lower") && is_word(reader, at + 2, "Is") &&
        is_word(reader, at + 3, "Better"))
      break;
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
  size_t start = back_to_break(reader, first, end, 2);
  for (size_t at = start; !reader->headings.count && at + 2 < end; at++)
    if (is_word(reader, at, "File-System: Layer:") ||
        (is_word(reader, at, "Resolution:") && is_word(reader, at - 1, "Screen")))
      start = at + 2;
  // Where there are lines, that field may have several words.
  while (reader->has_lines && start > first && start < end &&
         !reader->words.items[start].breaks_before)
    start++;
  return end - LC_MIN(end - start, MAX_TITLE_WORDS);
}

static bool is_made_of(const char *word, const char *characters) {
  return *word && !word[strspn(word, characters)];
}

// Its value is 0 unless the word is a positive number.
static struct lc_score score_of(const char *word) {
  char *end;
  double value = strtod(word, &end);
  if (*end || !isfinite(value) || value <= 0)
    return (struct lc_score){0};
  const char *point = strchr(word, '.');
  double half_digit = point ? pow(10, -(double)strlen(point + 1)) / 2 : 0;
  return (struct lc_score){.value = value, .rounding = half_digit / value};
}

// Reads what follows a row's dots, and returns the word after it.
static size_t read_result(const struct reader *reader, size_t at, struct lc_score *score) {
  *score = (struct lc_score){0};
  if (*word_at(reader, at + 1) == '|') {
    *score = score_of(word_at(reader, at));
    return at + 2;
  }
  if (!is_word(reader, at, "MIN:") || !is_word(reader, at + 2, "AVG:"))
    return at + is_word(reader, at, "PASS FAIL");
  *score = score_of(word_at(reader, at + 3));
  at = LC_MIN(at + 6, reader->words.count);
  while (is_made_of(word_at(reader, at), ".|-#X") && !reader->words.items[at].breaks_before)
    at++;
  return at;
}

// The longest name of a build that `text` ends with, in whole words; or NULL.
static const char *build_ending(const struct reader *reader, const char *text) {
  const char *found = NULL;
  LC_EACH (build, reader->builds) {
    if (!lc_text_ends_with(text, *build) || (found && strlen(found) > strlen(*build)))
      continue;
    size_t start = strlen(text) - strlen(*build);
    if (!start || text[start - 1] == ' ')
      found = *build;
  }
  return found;
}

// Whether the words from `first` to a row's dots hold a heading as well as a build's name. Without
// lines, this shows in their length: the dots fill all names of a benchmark to one `width`.
static bool starts_other_result(const struct reader *reader, size_t first, size_t dots,
                                size_t width) {
  if (reader->has_lines)
    return back_to_break(reader, first, dots, 1) > first;
  if (width && dots - first > MAX_TITLE_WORDS)
    return true;
  const char *name = join(reader, first, dots, " ");
  if (!width || strlen(name) < width || lc_strings_contain(&reader->builds, name))
    return false;
  return build_ending(reader, name) || strlen(name) > width + MAX_NAME_OVERHANG;
}

static struct lc_error *add_row(struct reader *reader, struct row row) {
  struct lc_arena *arena = reader->suite->arena;
  if (!lc_strings_contain(&reader->builds, row.build))
    LC_PUSH(arena, &reader->builds, row.build);
  if (reader->builds.count > LC_MAX_BUILDS)
    return lc_error_format("there are over %d builds; compare fewer at a time", LC_MAX_BUILDS);
  if (row.benchmark && row.score.value)
    LC_PUSH(arena, &reader->rows, row);
  reader->empty_rows += row.benchmark && !row.score.value;
  return NULL;
}

// Reads the rows up to the next heading, and moves `*next` past them. They count as `row`'s
// benchmark, if it has one, until those of another result begin.
static struct lc_error *read_rows(struct reader *reader, struct row row, bool has_heading,
                                  size_t *next) {
  size_t width = 0;
  bool is_past_text = false;
  for (size_t at = *next, end = find_heading(reader, at); at < end; at++) {
    if (at <= *next || !is_made_of(word_at(reader, at), "."))
      continue;
    size_t after = read_result(reader, at + 1, &row.score);
    bool is_first = !has_heading && !width;
    bool is_other = is_first || is_past_text || starts_other_result(reader, *next, at, width);
    is_past_text = is_other && after == at + 1; // these dots are part of a title
    if (is_past_text)
      continue;
    has_heading &= !is_other;
    reader->undirected += is_other;
    row.build = join(reader, back_to_break(reader, *next, at, 1), at, " ");
    if (has_heading)
      LC_TRY(add_row(reader, row));
    if (!width) // without lines, a name that follows other text cannot be measured
      width = strlen(word_at(reader, at)) + (is_first ? 0 : strlen(row.build));
    while (has_heading && reader->has_lines && after < end &&
           !reader->words.items[after].breaks_before)
      after++;
    *next = after;
  }
  return NULL;
}

static bool is_derived(const struct reader *reader, size_t title, size_t heading) {
  const char *text = join(reader, title, heading, " ");
  for (size_t i = 0; i < LC_COUNT_OF(derived_headings); i++)
    if (fnmatch(derived_headings[i], text, 0) == 0)
      return true;
  // A sensor, whose unit is one word.
  return is_word(reader, heading - 2, "Monitor") || strstr(text, " Monitor (test ");
}

// Reads the benchmark whose heading is at `heading`. `*next` is the first word that is not yet
// read.
static struct lc_error *read_benchmark(struct reader *reader, size_t heading, size_t *next) {
  struct lc_arena *arena = reader->suite->arena;
  if (reader->headings.count == LC_MAX_BENCHMARKS)
    return lc_error_format("there are over %d benchmarks; compare fewer at a time",
                           LC_MAX_BENCHMARKS);
  size_t unit = reader->has_lines ? back_to_break(reader, *next, heading, 1) : heading;
  size_t title = find_title(reader, *next, unit);
  if (title == unit) // the line has it all
    unit = heading;
  struct row row = {.unit = unit < heading ? join(reader, unit, heading, " ") : NULL,
                    .higher_is_better = is_word(reader, heading + 1, "Higher")};
  // One title may come with several units, and only what has the same unit too is a repetition.
  const char *whole = join(reader, title, heading, " ");
  const char *number = lc_suite_number_name(whole, &reader->headings, arena) + strlen(whole);
  if (is_derived(reader, title, heading))
    reader->derived++;
  else
    row.benchmark = lc_arena_printf(arena, "%s%s", join(reader, title, unit, " - "), number);
  *next = heading + HEADING_WORDS;
  return read_rows(reader, row, true, next);
}

static bool has_result(const struct reader *reader, const char *build) {
  LC_EACH (row, reader->rows)
    if (lc_text_equal(row->build, build))
      return true;
  return false;
}

// The systems' order says which is first. Rows may be sorted, or lack a system.
static struct lc_error *add_builds(const struct reader *reader) {
  for (size_t at = 1, end = find_heading(reader, 0); at < end; at++) {
    if (!is_word(reader, at, "Processor:") || !lc_text_ends_with(word_at(reader, at - 1), ":"))
      continue;
    LC_SCRATCH(scratch);
    const char *text = join(reader, at - LC_MIN(at, MAX_TITLE_WORDS), at, " ");
    const char *build = build_ending(reader, lc_arena_strndup(&scratch, text, strlen(text) - 1));
    if (build && has_result(reader, build))
      LC_TRY(lc_suite_add_build(reader->suite, build));
  }
  return NULL;
}

static void note_left_out(const struct reader *reader, const char *path) {
  struct lc_notes *notes = reader->suite->notes;
  if (reader->empty_rows)
    lc_notes_add(notes, "rows of %s that have no positive result are left out: %zu", path,
                 reader->empty_rows);
  if (reader->derived)
    lc_notes_add(notes, "summaries, sensors and other derived results of %s are left out: %zu",
                 path, reader->derived);
  if (reader->undirected)
    lc_notes_add(notes, "results of %s that do not say which way is better are left out: %zu", path,
                 reader->undirected);
}

struct lc_error *lc_suite_read_phoronix(struct lc_suite *suite,
                                        const struct lc_results_file *file) {
  if (file->text.size > MAX_BYTES)
    return lc_error_format("%s is over 16 MiB; compare fewer results at a time", file->path);
  LC_SCRATCH(scratch);
  struct reader reader = {.suite = suite};
  split_words(&reader, file->text.bytes, &scratch);
  size_t next = 0, heading;
  while ((heading = find_heading(&reader, next)) < reader.words.count) {
    size_t first_row = heading + HEADING_WORDS;
    reader.has_lines =
        first_row < reader.words.count && reader.words.items[first_row].breaks_before;
    if (!next)
      LC_TRY(read_rows(&reader, (struct row){0}, false, &next));
    if (next <= heading)
      LC_TRY(read_benchmark(&reader, heading, &next));
  }
  if (!reader.rows.count)
    return lc_error_format("%s holds no results%s; give the JSON of hyperfine, Google "
                           "Benchmark, lit or LNT, or what "
                           "`phoronix-test-suite result-file-to-text` writes",
                           file->path, reader.derived ? " but summaries and sensors" : "");
  LC_TRY(add_builds(&reader));
  LC_EACH (row, reader.rows)
    LC_TRY(lc_suite_add(suite, row->benchmark, row->unit, row->higher_is_better, row->build,
                        row->score));
  note_left_out(&reader, file->path);
  return NULL;
}
