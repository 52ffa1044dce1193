// GCC's optimization record is gzipped JSON: [header, passes, remarks]. Remarks nest and have no
// names, so they are known by their words. The text runs to hundreds of megabytes, nearly all of it
// the vectorizer's reasoning, so the remarks are parsed one at a time.
//
// The vectorizer takes a function's loops from the outside in. For each it writes a scope with its
// attempts, one for each vector size. If all fail, the last one's reason follows at the statement
// at fault, and then the verdict at the loop:
//
//   scope    3:21  === analyze_loop_nest ===
//   failure  4:12  statement clobbers memory: _5 = outside (_4);
//   failure  3:21  couldn't vectorize loop
//
// -fopt-info prints the last two the other way round, because it does not buffer the verdict.
#include "source/gcc_remarks.h"

#include "base/text.h"
#include "source/remark.h"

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

// The reasons for which a loop that holds others can be refused.
static const char nest_reasons[] =
    "*control?flow* *nested?loops* *inner?loop* *outer-loop* *outerloop*";

struct reader {
  struct lc_arena *arena;
  struct lc_decisions *decisions;
  // Of the loop that the vectorizer is at; NULL until they are given.
  const char *first_failure, *reason;
  // The latest verdict's place in `decisions`, from 1, if an outer loop could have got it; else 0.
  size_t nest_verdict;
  json_int_t nest_verdict_runs; // how often its statement runs
};

static const char *text_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

// A part of a message is a string, or an object that stands for a symbol, an expression or a
// statement.
static const char *text_of_part(const json_t *part, struct lc_arena *arena) {
  if (json_is_string(part))
    return json_string_value(part);
  const char *symbol = text_at(part, "symtab_node");
  if (symbol)
    return lc_arena_strndup(arena, symbol, strcspn(symbol, "/"));
  return text_at(part, text_at(part, "expr") ? "expr" : "stmt");
}

static const char *message_of(const json_t *remark, struct lc_arena *arena) {
  const json_t *parts = json_object_get(remark, "message");
  struct lc_strings texts = {0};
  for (size_t i = 0; i < json_array_size(parts); i++) {
    const char *text = text_of_part(json_array_get(parts, i), arena);
    if (text)
      LC_PUSH(arena, &texts, text);
  }
  const char *message = lc_strings_join(arena, &texts, "");
  return lc_line_copy(arena, message + strspn(message, " "), MAX_MESSAGE_LENGTH);
}

static struct lc_position position_of(const json_t *location, struct lc_arena *arena) {
  return (struct lc_position){lc_arena_strdup(arena, text_at(location, "file")),
                              json_integer_value(json_object_get(location, "line")),
                              json_integer_value(json_object_get(location, "column"))};
}

// A loop with several exits is placed at its first statement. For an outer loop that is often the
// test that guards an inner one, which runs less often than the inner loop's own test.
static void mark_outer_loop(struct reader *reader, const json_t *remark,
                            const struct lc_decision *decision) {
  json_int_t runs = json_integer_value(json_object_get(json_object_get(remark, "count"), "value"));
  if (reader->nest_verdict) {
    struct lc_decision *previous = &reader->decisions->items[reader->nest_verdict - 1];
    previous->may_be_of_outer_loop =
        lc_text_equal(previous->function, decision->function) && reader->nest_verdict_runs < runs;
  }
  reader->nest_verdict =
      lc_text_matches(decision->message, nest_reasons) ? reader->decisions->count + 1 : 0;
  reader->nest_verdict_runs = runs;
}

// The last attempt is with the narrowest vectors, which often cannot even hold the elements.
static const char *reason_of(const struct reader *reader, const char *verdict) {
  if (!reader->reason)
    return verdict;
  if (!reader->first_failure || !strstr(reader->reason, "no vectype") ||
      strstr(reader->first_failure, "bad data references"))
    return reader->reason;
  return lc_arena_printf(reader->arena, "%s with wider vectors: %s", reader->reason,
                         reader->first_failure);
}

static void add_decision(struct reader *reader, const json_t *remark, const struct rule *rule,
                         const char *message) {
  struct lc_arena *arena = reader->arena;
  struct lc_decision decision = {.kind = rule->kind,
                                 .pass = rule->pass,
                                 .name = rule->name,
                                 .message = lc_arena_strdup(arena, message),
                                 .at = position_of(json_object_get(remark, "location"), arena),
                                 .function = lc_arena_strdup(arena, text_at(remark, "function")),
                                 .applied = rule->applied};
  if (!decision.at.file)
    return;
  if (rule->kind == LC_DECISION_UNROLLED) // "7 times" makes 8 copies
    decision.count = strtoul(message + strcspn(message, "0123456789"), NULL, 10) + 1;
  if (rule->kind == LC_DECISION_NOT_VECTORIZED) {
    decision.message = reason_of(reader, decision.message);
    const json_t *chain = json_object_get(remark, "inlining_chain");
    for (size_t i = 0; i < json_array_size(chain); i++) {
      const json_t *site = json_object_get(json_array_get(chain, i), "site");
      if (text_at(site, "file"))
        LC_PUSH(arena, &decision.call_sites, position_of(site, arena));
    }
  }
  if (lc_decision_is_of_vectorizer(&decision))
    mark_outer_loop(reader, remark, &decision);
  LC_PUSH(arena, reader->decisions, decision);
}

static bool is_kind(const json_t *remark, const char *kind) {
  return lc_text_equal(text_at(remark, "kind"), kind);
}

static const struct rule *rule_for(const char *message, bool applied) {
  for (const struct rule *rule = rules; rule < rules + LC_COUNT_OF(rules); rule++)
    if (rule->applied == applied && strstr(message, rule->words))
      return rule;
  return NULL;
}

// Failures within a scope are abandoned attempts, and no decisions.
static void read_successes(struct reader *reader, const json_t *remark) {
  if (is_kind(remark, "success")) {
    LC_SCRATCH(scratch);
    const char *message = message_of(remark, &scratch);
    const struct rule *rule = rule_for(message, true);
    if (rule)
      add_decision(reader, remark, rule, message);
  }
  const json_t *children = json_object_get(remark, "children");
  for (size_t i = 0; i < json_array_size(children); i++)
    read_successes(reader, json_array_get(children, i));
}

static const char *first_failure_in(const json_t *scope, struct lc_arena *arena) {
  const json_t *children = json_object_get(scope, "children");
  for (size_t i = 0; i < json_array_size(children); i++) {
    const json_t *child = json_array_get(children, i);
    const char *message = is_kind(child, "failure") ? message_of(child, arena) : "";
    if (*message)
      return message;
  }
  return NULL;
}

static void read_remark(struct reader *reader, const json_t *remark) {
  LC_SCRATCH(scratch);
  if (is_kind(remark, "scope")) {
    reader->reason = reader->first_failure = NULL;
    if (strstr(message_of(remark, &scratch), "analyze_loop_nest"))
      reader->first_failure = lc_arena_strdup(reader->arena, first_failure_in(remark, &scratch));
  }
  if (!is_kind(remark, "failure")) {
    read_successes(reader, remark);
    return;
  }
  const char *message = message_of(remark, &scratch);
  const struct rule *rule = rule_for(message, false);
  if (rule)
    add_decision(reader, remark, rule, message);
  reader->reason = !rule && *message ? lc_arena_strdup(reader->arena, message) : NULL;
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
    read_remark(reader, remark);
    json_decref(remark);
  }
  return take(&text, ']');
}

struct lc_error *lc_gcc_remarks_read(const char *path, struct lc_arena *arena,
                                     struct lc_decisions *decisions) {
  size_t size;
  char *text = inflate_file(path, &size);
  struct reader reader = {.arena = arena, .decisions = decisions};
  bool is_read = text && read_text(&reader, text, text + size);
  free(text);
  if (is_read)
    return NULL;
  return lc_error_format("cannot read the remarks in %s: it is empty, cut short or damaged, over "
                         "1 GiB of text, or not GCC's format 1 in UTF-8; rebuild to replace it",
                         path);
}
