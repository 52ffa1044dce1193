// GCC's optimization record is gzipped JSON: [header, passes, remarks]. Remarks nest and have no
// names, so they are known by their words. The text runs to hundreds of megabytes, nearly all of it
// the vectorizer's reasoning, so the remarks are parsed one at a time.
#include "source/remark_files.h"

#include "base/text.h"

#include <jansson.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 20, MAX_TEXT_BYTES = 1 << 30, MAX_MESSAGE_LENGTH = 200 };

static const struct rule {
  const char *words, *pass, *name;
  enum lc_decision_kind kind;
  bool applied;
} rules[] = {
    {"loop vectorized using", "vect", "Vectorized", LC_DECISION_VECTORIZED, true},
    {"couldn't vectorize loop", "vect", "NotVectorized", LC_DECISION_NOT_VECTORIZED, false},
    {"loop versioned for", "vect", "Versioned", LC_DECISION_VERSIONED, true},
    {"versioned this loop", "lversion", "Versioned", LC_DECISION_VERSIONED, true},
    {"loop peeled for", "vect", "Peeled", LC_DECISION_PEELED, true},
    {"completely unrolled", "cunroll", "FullyUnrolled", LC_DECISION_FULLY_UNROLLED, true},
    {"loop unrolled", "loop2_unroll", "Unrolled", LC_DECISION_UNROLLED, true},
    {"unroll and jam", "unrolljam", "UnrolledAndJammed", LC_DECISION_OTHER, true},
    {"split to 0 loops", "ldist", "LibraryCall", LC_DECISION_LIBCALL, true},
    {"distributed: split", "ldist", "Distributed", LC_DECISION_DISTRIBUTED, true},
    {"loops interchanged", "linterchange", "Interchanged", LC_DECISION_INTERCHANGED, true},
    {"nswitching", "unswitch", "Unswitched", LC_DECISION_UNSWITCHED, true},
    {"loop split", "lsplit", "Split", LC_DECISION_OTHER, true},
    {"basic block part vectorized", "slp", "Vectorized", LC_DECISION_SLP, true},
    {"Inlin", "inline", "Inlined", LC_DECISION_INLINER, true},
    {"not inlinable", "inline", "NotInlined", LC_DECISION_INLINER, false},
};

struct reader {
  struct lc_arena *arena;
  struct lc_decisions *decisions;
  bool awaits_reason; // the next failure says why the latest loop was not vectorized
};

static const char *text_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

// A message is a list of strings, and of objects that stand for an expression or a symbol.
static const char *message_of(const json_t *remark, struct lc_arena *arena) {
  const json_t *parts = json_object_get(remark, "message");
  struct lc_strings texts = {0};
  for (size_t i = 0; i < json_array_size(parts); i++) {
    const json_t *part = json_array_get(parts, i);
    const char *symbol = text_at(part, "symtab_node");
    const char *text = json_is_string(part) ? json_string_value(part)
                       : symbol             ? lc_arena_strndup(arena, symbol, strcspn(symbol, "/"))
                       : text_at(part, "expr") ? text_at(part, "expr")
                                               : text_at(part, "stmt");
    if (text)
      LC_PUSH(arena, &texts, text);
  }
  const char *message = lc_strings_join(arena, &texts, "");
  return lc_line_copy(arena, message + strspn(message, " "), MAX_MESSAGE_LENGTH);
}

static void add_decision(struct reader *reader, const json_t *remark, const struct rule *rule,
                         const char *message) {
  const json_t *location = json_object_get(remark, "location");
  if (!text_at(location, "file"))
    return;
  struct lc_arena *arena = reader->arena;
  struct lc_decision decision = {.kind = rule->kind,
                                 .pass = rule->pass,
                                 .name = rule->name,
                                 .message = lc_arena_strdup(arena, message),
                                 .at = {lc_arena_strdup(arena, text_at(location, "file")),
                                        json_integer_value(json_object_get(location, "line")),
                                        json_integer_value(json_object_get(location, "column"))},
                                 .function = lc_arena_strdup(arena, text_at(remark, "function")),
                                 .applied = rule->applied};
  if (rule->kind == LC_DECISION_UNROLLED) // "7 times" makes 8 copies
    decision.count = strtoul(message + strcspn(message, "0123456789"), NULL, 10) + 1;
  reader->awaits_reason = rule->kind == LC_DECISION_NOT_VECTORIZED;
  LC_PUSH(arena, reader->decisions, decision);
}

// Failures count only at the top: those within are the vectorizer's abandoned attempts.
static void read_remark(struct reader *reader, const json_t *remark, bool is_top) {
  bool applied = lc_text_equal(text_at(remark, "kind"), "success");
  if (applied || (is_top && lc_text_equal(text_at(remark, "kind"), "failure"))) {
    LC_SCRATCH(scratch);
    const char *message = message_of(remark, &scratch);
    const struct rule *rule = rules, *end = rules + LC_COUNT_OF(rules);
    while (rule < end && !(rule->applied == applied && strstr(message, rule->words)))
      rule++;
    if (reader->awaits_reason && !applied && rule == end && *message)
      LC_LAST(*reader->decisions).message = lc_arena_strdup(reader->arena, message);
    reader->awaits_reason = false;
    if (rule < end)
      add_decision(reader, remark, rule, message);
  }
  const json_t *children = json_object_get(remark, "children");
  for (size_t i = 0; i < json_array_size(children); i++)
    read_remark(reader, json_array_get(children, i), false);
}

// The caller frees the text. NULL if the file is not whole.
static char *inflate_file(const char *path, size_t *size) {
  gzFile file = gzopen(path, "rbe");
  if (!file)
    return NULL;
  char *text = NULL;
  int count = CHUNK_BYTES;
  for (*size = 0; count == CHUNK_BYTES && *size < MAX_TEXT_BYTES; *size += LC_MAX(count, 0)) {
    text = lc_check_allocation(realloc(text, *size + CHUNK_BYTES + 1));
    count = gzread(file, text + *size, CHUNK_BYTES);
  }
  text[*size] = '\0';
  if (gzclose(file) == Z_OK && count >= 0 && count < CHUNK_BYTES)
    return text;
  free(text);
  return NULL;
}

static bool take(const char **text, char mark) {
  *text += strspn(*text, " \t\r\n");
  bool found = **text == mark;
  *text += found;
  return found;
}

static json_t *take_value(const char **text, const char *end) {
  json_error_t progress;
  json_t *value = json_loadb(*text, end - *text, JSON_DISABLE_EOF_CHECK, &progress);
  if (value)
    *text += progress.position;
  return value;
}

static bool read_text(struct reader *reader, const char *text, const char *end) {
  if (!take(&text, '['))
    return false;
  json_t *header = take_value(&text, end);
  bool is_known = lc_text_equal(text_at(header, "format"), "1") && take(&text, ',');
  json_decref(header);
  json_decref(take_value(&text, end));
  if (!is_known || !take(&text, ',') || !take(&text, '['))
    return false;
  for (json_t *remark; (remark = take_value(&text, end)); take(&text, ',')) {
    read_remark(reader, remark, true);
    json_decref(remark);
  }
  return take(&text, ']');
}

struct lc_error *lc_gcc_remarks_read(const char *path, struct lc_arena *arena,
                                     struct lc_decisions *decisions) {
  size_t size;
  char *text = inflate_file(path, &size);
  bool is_read = text && read_text(&(struct reader){arena, decisions, false}, text, text + size);
  free(text);
  return is_read ? NULL
                 : lc_error_format("cannot read the remarks in %s: it is damaged, over 1 GiB of "
                                   "text, or not GCC's format 1 in UTF-8; rebuild to replace it",
                                   path);
}
