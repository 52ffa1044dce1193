// Tells by their content which harness wrote the files, and hands them to its reader.
#include "suite/suite.h"

#include "base/text.h"

#include "suite/google_benchmark.h"
#include "suite/hyperfine.h"
#include "suite/lit.h"
#include "suite/lnt.h"
#include "suite/phoronix.h"

#include <string.h>

struct format {
  const char *name;
  const char *keys[2];     // that its JSON has at the top
  lc_samples_reader *read; // NULL if a file may hold several builds
};

static const struct format phoronix = {.name = "Phoronix text"};
// The first that fits is taken.
static const struct format json_formats[] = {
    {"hyperfine's JSON", .keys = {"results"}},
    {"Google Benchmark's JSON", {"benchmarks"}, lc_suite_read_google_benchmark},
    {"an LNT report", {"Tests"}, lc_suite_read_lnt},
    {"an LNT report", {"tests", "machine"}, lc_suite_read_lnt},
    {"an LNT report", {"tests", "format_version"}, lc_suite_read_lnt},
    {"lit's JSON", {"tests"}, lc_suite_read_lit},
};

// Google Benchmark and Python write numbers that JSON lacks. They become null.
static const char *without_non_finite(const char *text, struct lc_arena *arena) {
  static const char *const words[] = {"NaN", "-NaN", "Infinity", "-Infinity"};
  char *copy = LC_NEW(arena, char, strlen(text) / 3 * 4 + 4), *end = copy;
  for (bool is_in_string = false; *text;) {
    const char *after = NULL;
    for (size_t i = 0; i < LC_COUNT_OF(words) && !is_in_string && !after; i++)
      after = lc_text_after(text, words[i]);
    if (after) {
      end = stpcpy(end, "null");
      text = after;
      continue;
    }
    is_in_string ^= *text == '"';
    if (*text == '\\' && text[1])
      *end++ = *text++;
    *end++ = *text++;
  }
  return copy;
}

static struct lc_error *parse_json(struct lc_results_file *file, const struct format **format) {
  LC_SCRATCH(scratch);
  json_error_t fault;
  file->json = json_loads(without_non_finite(file->text.bytes, &scratch),
                          JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
  if (!file->json)
    return lc_error_format("%s:%d is not valid JSON (%s); export it again", file->path, fault.line,
                           fault.text);
  for (size_t i = 0; i < LC_COUNT_OF(json_formats); i++) {
    const char *const *keys = json_formats[i].keys;
    if (json_object_get(file->json, keys[0]) &&
        (!keys[1] || json_object_get(file->json, keys[1]))) {
      *format = &json_formats[i];
      return NULL;
    }
  }
  return lc_error_format(
      "%s has no list of \"results\", \"benchmarks\" or \"tests\"; give the JSON "
      "of hyperfine, Google Benchmark, lit or LNT",
      file->path);
}

static struct lc_error *parse(struct lc_results_file *file, const struct format **format) {
  if (memchr(file->text.bytes, '\0', file->text.size))
    return lc_error_format("%s is binary or UTF-16; save the results as UTF-8 text", file->path);
  const char *text = lc_text_after_bom(file->text.bytes);
  file->text = (struct lc_text){text, strlen(text)};
  if (text[strspn(text, " \t\r\n")] == '{')
    return parse_json(file, format);
  if (strstr(text, "\"context\": {"))
    return lc_error_format("%s has other output before its JSON; write it with --benchmark_out",
                           file->path);
  return NULL;
}

static struct lc_error *read_all(struct lc_suite *suite, const struct lc_results_files *files,
                                 const struct format *format, const char *builds_by) {
  if (format->read && builds_by && !lc_text_equal(builds_by, "files"))
    return lc_error_format("%s is of one build; leave --builds out, and put `vs` between the files "
                           "of two builds",
                           format->name);
  if (format->read)
    return lc_suite_read_samples(suite, files, format->read);
  if (suite->metric)
    return lc_error_format("%s has one metric; leave --metric out", format->name);
  if (LC_LAST(*files).build + 1 < files->count)
    return lc_error_format("files of %s cannot be pooled; leave `vs` out", format->name);
  if (format != &phoronix)
    return lc_suite_read_hyperfine(suite, files, builds_by);
  LC_EACH (file, *files)
    LC_TRY(lc_suite_read_phoronix(suite, file));
  if (builds_by)
    return lc_error_format("Phoronix text names its builds itself; leave --builds out");
  return NULL;
}

static void release_json(struct lc_results_files *files) {
  LC_EACH (file, *files)
    json_decref(file->json);
}

struct lc_error *lc_suite_read(struct lc_suite *suite, const struct lc_results_files *given,
                               const char *builds_by) {
  LC_CLEANUP(release_json) struct lc_results_files files = {0};
  const struct format *first = NULL;
  LC_EACH (file, *given) {
    const struct format *format = &phoronix;
    LC_PUSH(suite->arena, &files, *file);
    LC_TRY(parse(&LC_LAST(files), &format));
    if (!first)
      first = format;
    if (lc_text_equal(format->name, first->name))
      continue;
    // Any text passes for Phoronix's so far, and its reader says best what is wrong with it.
    if (format == &phoronix || first == &phoronix)
      LC_TRY(lc_suite_read_phoronix(suite, first == &phoronix ? files.items : &LC_LAST(files)));
    return lc_error_format("%s is %s and %s is %s; give one kind at a time", files.items->path,
                           first->name, file->path, format->name);
  }
  return first ? read_all(suite, &files, first, builds_by) : NULL;
}
