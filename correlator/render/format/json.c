#include "render/format/json.h"

#include "base/parallel.h"
#include "render/format/escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCHEMA_VERSION = 1, INDENT = 2, BATCH_ITEMS = 1024 };

json_t *lc_json_text(const char *text) {
  if (!text)
    return json_null();
  LC_SCRATCH(scratch);
  json_t *valid = json_string(text); // NULL unless it is UTF-8
  return valid ? valid : json_string(lc_escape_invalid(&scratch, text));
}

json_t *lc_json_number(double number) {
  return isfinite(number) ? json_real(round(number * 1e4) / 1e4) : json_null();
}

json_t *lc_json_count(uint64_t count) {
  return count && count <= INT64_MAX ? json_integer((json_int_t)count) : json_null();
}

json_t *lc_json_address(uint64_t address) {
  return json_sprintf("0x%" PRIx64, address);
}

json_t *lc_json_position(struct lc_position position) {
  if (!position.file)
    return json_null();
  return json_pack("{so so so}", "file", lc_json_text(position.file), "line",
                   lc_json_count(position.line), "column", lc_json_count(position.column));
}

json_t *lc_json_interval(double low, double high) {
  return json_pack("[oo]", lc_json_number(low), lc_json_number(high));
}

json_t *lc_json_strings(const struct lc_strings *strings) {
  json_t *array = json_array();
  LC_EACH (string, *strings)
    lc_json_push(array, lc_json_text(*string));
  return array;
}

json_t *lc_json_array(const void *items, size_t count, size_t size, lc_json_item_fn *convert) {
  json_t *array = json_array();
  for (size_t at = 0; at < count; at++)
    lc_json_push(array, convert((const char *)items + at * size));
  return array;
}

json_t *lc_json_flag(bool is_known, bool value) {
  return is_known ? json_boolean(value) : json_null();
}

void lc_json_set(json_t *object, const char *key, json_t *value) {
  json_object_set_new_nocheck(object, key, value);
}

void lc_json_push(json_t *array, json_t *value) {
  json_array_append_new(array, value);
}

// The value as it is printed within so many arrays and objects. The caller frees the text.
static char *text_of(const json_t *value, size_t depth) {
  char *flat = lc_check_allocation(
      json_dumps(value, JSON_INDENT(INDENT) | JSON_REAL_PRECISION(12) | JSON_ENCODE_ANY));
  size_t line_ends = 0, indent = depth * INDENT;
  for (const char *end = flat; (end = strchr(end, '\n')); end++)
    line_ends++;
  char *text = lc_check_allocation(malloc(strlen(flat) + line_ends * indent + 1)), *to = text;
  const char *line = flat;
  for (const char *end; (end = strchr(line, '\n')); line = end + 1, to += indent)
    memset(to = mempcpy(to, line, end + 1 - line), ' ', indent);
  memcpy(to, line, strlen(line) + 1);
  free(flat);
  return text;
}

static void print_and_free(FILE *file, char *text) {
  fputs(text, file);
  free(text);
}

// So many items of a list become text at a time, on all cores.
struct batch {
  const struct lc_json_list *list;
  size_t first;
  char *texts[BATCH_ITEMS];
};

static void make_text(void *context, size_t at, unsigned worker) {
  (void)worker;
  struct batch *batch = context;
  json_t *item = batch->list->make_item(batch->list->context, batch->first + at);
  batch->texts[at] = text_of(item, 2);
  json_decref(item);
}

static void print_list(FILE *file, const struct lc_json_list *list) {
  fprintf(file, ",\n%*s\"%s\": [", INDENT, "", list->key);
  struct batch batch = {.list = list};
  for (; batch.first < list->count && !ferror(file); batch.first += BATCH_ITEMS) {
    size_t count = LC_MIN(list->count - batch.first, BATCH_ITEMS);
    lc_parallel_for(count, lc_parallel_workers(), make_text, &batch);
    for (size_t at = 0; at < count; at++) {
      fprintf(file, "%s\n%*s", batch.first + at ? "," : "", 2 * INDENT, "");
      print_and_free(file, batch.texts[at]);
    }
  }
  fputs(list->count ? "\n  ]" : "]", file);
}

void lc_json_print_with(FILE *file, json_t *document, const struct lc_json_list *lists,
                        size_t list_count) {
  fprintf(file, "{\n%*s\"schema\": %d", INDENT, "", SCHEMA_VERSION);
  for (size_t at = 0; at < list_count; at++)
    json_object_del(document, lists[at].key);
  for (void *member = json_object_iter(document); member;
       member = json_object_iter_next(document, member)) {
    fprintf(file, ",\n%*s\"%s\": ", INDENT, "", json_object_iter_key(member));
    print_and_free(file, text_of(json_object_iter_value(member), 1));
  }
  for (size_t at = 0; at < list_count; at++)
    print_list(file, &lists[at]);
  fputs("\n}\n", file);
  json_decref(document);
}

void lc_json_print(FILE *file, json_t *document) {
  lc_json_print_with(file, document, NULL, 0);
}
