// Reads just what a diff uses. A key that is missing or of the wrong type counts as unknown; what
// links loops to each other is checked.
#include "diff/saved.h"

#include "analysis/mix.h"
#include "base/file.h"
#include "base/text.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { KNOWN_SCHEMA = 1 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

bool lc_saved_result_is_at(const char *path) {
  char start[64] = "";
  FILE *file = lc_file_time(path) ? fopen(path, "rbe") : NULL;
  if (!file)
    return false;
  start[fread(start, 1, sizeof start - 1, file)] = '\0';
  fclose(file);
  const char *text =
      start + (lc_text_starts_with(start, byte_order_mark) ? strlen(byte_order_mark) : 0);
  return text[strspn(text, " \t\r\n")] == '{' || lc_text_ends_with(path, ".json");
}

static const char *text_at(const json_t *object, const char *key, struct lc_arena *arena) {
  return lc_arena_strdup(arena, json_string_value(json_object_get(object, key)));
}

static uint32_t count_of(const json_t *value, uint32_t otherwise) {
  json_int_t count = json_integer_value(value);
  return json_is_integer(value) && count >= 0 && count < UINT32_MAX ? (uint32_t)count : otherwise;
}

static uint32_t count_at(const json_t *object, const char *key) {
  return count_of(json_object_get(object, key), 0);
}

static double cycles_of(const json_t *value) {
  return json_number_value(value) > 0 ? json_number_value(value) : NAN;
}

static uint64_t address_of(const json_t *value) {
  return json_is_string(value) ? strtoull(json_string_value(value), NULL, 16) : 0;
}

static struct lc_position position_of(const json_t *object, struct lc_arena *arena) {
  return (struct lc_position){text_at(object, "file", arena), count_at(object, "line"),
                              count_at(object, "column")};
}

static bool has_word(const json_t *array, const char *word) {
  for (size_t at = 0; at < json_array_size(array); at++)
    if (lc_text_equal(json_string_value(json_array_get(array, at)), word))
      return true;
  return false;
}

static bool is_word(const json_t *object, const char *key, const char *word) {
  return lc_text_equal(json_string_value(json_object_get(object, key)), word);
}

static struct lc_cost cost_of(const json_t *object, struct lc_arena *arena) {
  const json_t *range = json_object_get(object, "cycles_range");
  const json_t *unmodelled = json_object_get(object, "unmodelled");
  struct lc_cost cost = {.cycles = cycles_of(json_object_get(object, "cycles")),
                         .least_cycles = cycles_of(json_array_get(range, 0)),
                         .most_cycles = cycles_of(json_array_get(range, 1)),
                         .limit = text_at(object, "limited_by", arena),
                         .path_count = count_at(object, "path_count")};
  cost.is_weighed = json_is_true(json_object_get(object, "paths_weighed"));
  for (const struct lc_mix_key *key = lc_mix_keys; key->name; key++)
    lc_mix_set(
        &cost.mix, key,
        fmax(0, json_number_value(json_object_get(json_object_get(object, "mix"), key->name))));
  for (enum lc_bottleneck kind = 0; kind < LC_BOTTLENECK_COUNT; kind++)
    cost.bottleneck =
        is_word(object, "bottleneck", lc_bottleneck_name(kind)) ? kind : cost.bottleneck;
  for (size_t at = 0; at < json_array_size(unmodelled); at++)
    if (json_is_string(json_array_get(unmodelled, at)))
      LC_PUSH(arena, &cost.unmodelled,
              lc_arena_strdup(arena, json_string_value(json_array_get(unmodelled, at))));
  return cost;
}

static struct lc_loop_result *read_loop(const json_t *object, struct lc_arena *arena) {
  struct lc_loop_result *loop = LC_NEW(arena, struct lc_loop_result, 1);
  *loop = (struct lc_loop_result){
      .id = count_of(json_object_get(object, "id"), LC_NO_ID),
      .parent = count_of(json_object_get(object, "parent"), LC_NO_ID),
      .depth = count_at(object, "depth"),
      .is_innermost = !json_is_false(json_object_get(object, "innermost")),
      .function = text_at(object, "function", arena),
      .header = address_of(json_object_get(object, "header")),
      .shape = {count_at(object, "factor"), count_at(object, "vector_width"),
                count_at(object, "interleave"), count_at(object, "unroll"), false},
      .cost = cost_of(object, arena)};
  for (unsigned role = LC_ROLE_MAIN; role <= LC_ROLE_FALLBACK; role <<= 1)
    loop->roles |= has_word(json_object_get(object, "roles"), lc_role_name(role)) ? role : 0;
  for (enum lc_confidence level = LC_CONFIDENCE_LOW; level <= LC_CONFIDENCE_HIGH; level++) {
    if (is_word(object, "confidence", lc_confidence_name(level)))
      loop->confidence = level;
    if (is_word(object, "match_confidence", lc_confidence_name(level)))
      loop->match_confidence = level;
  }
  const json_t *ranges = json_object_get(object, "ranges");
  for (size_t at = 0; at < json_array_size(ranges); at++)
    LC_PUSH(arena, &loop->ranges,
            {address_of(json_array_get(json_array_get(ranges, at), 0)),
             address_of(json_array_get(json_array_get(ranges, at), 1))});
  return loop;
}

static void read_lists(struct lc_source_loop_result *loop, const json_t *object,
                       struct lc_arena *arena) {
  const json_t *calls = json_object_get(object, "inlined_at");
  for (size_t at = 0; at < json_array_size(calls); at++)
    LC_PUSH(arena, &loop->inlined_at,
            {position_of(json_array_get(calls, at), arena),
             text_at(json_array_get(calls, at), "callee", arena)});
  const json_t *decisions = json_object_get(object, "decisions");
  for (size_t at = 0; at < json_array_size(decisions); at++) {
    const json_t *item = json_array_get(decisions, at);
    struct lc_decision decision = {.pass = text_at(item, "pass", arena),
                                   .name = text_at(item, "name", arena),
                                   .message = text_at(item, "message", arena),
                                   .at.line = count_at(item, "line"),
                                   .applied = json_is_true(json_object_get(item, "applied"))};
    decision.kind =
        lc_text_equal(decision.pass, "inline") ? LC_DECISION_INLINER : LC_DECISION_OTHER;
    if (decision.pass && decision.message)
      LC_PUSH(arena, &loop->decisions, decision);
  }
  for (unsigned flag = LC_INTERCHANGED; flag <= LC_COLLAPSED; flag <<= 1)
    if (has_word(json_object_get(object, "transformations"), lc_transformation_name(flag)))
      loop->transformations |= flag;
}

static struct lc_source_loop_result *read_source_loop(const json_t *object, uint32_t index,
                                                      struct lc_arena *arena) {
  struct lc_source_loop_result *loop = LC_NEW(arena, struct lc_source_loop_result, 1);
  json_int_t trip_count = json_integer_value(json_object_get(object, "modelled_trip_count"));
  *loop = (struct lc_source_loop_result){
      .at = position_of(json_object_get(object, "source"), arena),
      .is_statement = is_word(object, "known_by", "statement"),
      .text = text_at(object, "text", arena),
      .function = text_at(object, "function", arena),
      .library_call = text_at(object, "library_call", arena),
      .is_multi_versioned = json_is_true(json_object_get(object, "multi_versioned")),
      .host = position_of(json_object_get(object, "merged_into"), arena),
      .cycles_per_iteration = cycles_of(json_object_get(object, "cycles_per_source_iteration")),
      .trip_count = (uint64_t)LC_MAX(trip_count, 0),
      .has_constant_trip_count =
          trip_count > 0 && json_is_true(json_object_get(object, "constant_trip_count")),
      .profile.trips.mean = NAN,
      .profile.coverage = json_number_value(json_object_get(object, "coverage")),
      .profile.is_present = json_is_number(json_object_get(object, "coverage")),
      .instance_index = index,
      .parent_index = LC_NO_INDEX};
  for (enum lc_fate fate = LC_FATE_UNKNOWN; fate <= LC_FATE_DELETED; fate++)
    loop->fate = is_word(object, "fate", lc_fate_name(fate)) ? fate : loop->fate;
  read_lists(loop, object, arena);
  loop->written_in = loop->inlined_at.count ? loop->inlined_at.items[0].callee : loop->function;
  return loop;
}

static bool link_loops(struct lc_result *result, struct lc_source_loop_result *source_loop,
                       const json_t *ids) {
  for (size_t at = 0; at < json_array_size(ids); at++) {
    uint32_t id = count_of(json_array_get(ids, at), LC_NO_ID);
    if (id >= result->loops.count ||
        (!source_loop->host.file && result->loops.items[id]->source_loop))
      return false;
    if (source_loop->host.file) {
      LC_PUSH(&result->arena, &source_loop->host_loop_ids, id);
    } else {
      LC_PUSH(&result->arena, &source_loop->loops, result->loops.items[id]);
      result->loops.items[id]->source_loop = source_loop;
    }
  }
  return source_loop->at.file != NULL;
}

// `loops` lists every binary loop, by id.
static bool read_result(struct lc_result *result, const json_t *loops, const json_t *source_loops) {
  for (size_t at = 0; at < json_array_size(loops); at++) {
    LC_PUSH(&result->arena, &result->loops, read_loop(json_array_get(loops, at), &result->arena));
    if (LC_LAST(result->loops)->id != at)
      return false;
  }
  for (uint32_t at = 0; at < json_array_size(source_loops); at++) {
    const json_t *object = json_array_get(source_loops, at);
    LC_PUSH(&result->arena, &result->source_loops, read_source_loop(object, at, &result->arena));
    if (!link_loops(result, LC_LAST(result->source_loops), json_object_get(object, "loop_ids")))
      return false;
  }
  return json_is_array(loops) && json_is_array(source_loops);
}

static void release(json_t **document) {
  json_decref(*document);
}

struct lc_error *lc_saved_result_parse(const char *bytes, size_t size, const char *name,
                                       struct lc_result *result, const char **cpu) {
  static const char way_out[] = "save it with `loopcorr loops MODULE --json`";
  size_t mark = strlen(byte_order_mark);
  mark = size >= mark && memcmp(bytes, byte_order_mark, mark) == 0 ? mark : 0;
  if (size >= 2 && (!bytes[0] || !bytes[1] || (unsigned char)bytes[0] >= 0xFE))
    return lc_error_format("%s is not UTF-8; %s, or convert it", name, way_out);
  json_error_t failure;
  LC_CLEANUP(release) json_t *document = json_loadb(bytes + mark, size - mark, 0, &failure);
  if (!document)
    return lc_error_format("%s:%d: %s; %s", name, LC_MAX(failure.line, 1), failure.text, way_out);
  if (count_at(document, "schema") > KNOWN_SCHEMA)
    return lc_error_format("%s has schema %u, from a newer release; update loopcorr", name,
                           count_at(document, "schema"));
  *cpu = text_at(document, "cpu", &result->arena);
  if (!*cpu || !read_result(result, json_object_get(document, "loops"),
                            json_object_get(document, "source_loops")))
    return lc_error_format("%s is not the whole JSON of `loops`; %s", name, way_out);
  return NULL;
}
