#include "render/format/json.h"

#include "render/format/escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCHEMA_VERSION = 1, INDENT = 2 };

json_t *lc_json_text(const char *text) {
  LC_SCRATCH(scratch);
  return text ? json_string(lc_escape_invalid(&scratch, text)) : json_null();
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

static void print_nested(FILE *file, json_t *value, int depth) {
  char *text = lc_check_allocation(
      json_dumps(value, JSON_INDENT(INDENT) | JSON_REAL_PRECISION(12) | JSON_ENCODE_ANY));
  const char *line = text;
  for (const char *end; (end = strchr(line, '\n')); line = end + 1)
    fprintf(file, "%.*s\n%*s", (int)(end - line), line, depth * INDENT, "");
  fputs(line, file);
  free(text);
}

static void print_list(FILE *file, const struct lc_json_list *list) {
  fprintf(file, ",\n%*s\"%s\": [", INDENT, "", list->key);
  for (size_t at = 0; at < list->count && !ferror(file); at++) {
    fprintf(file, "%s\n%*s", at ? "," : "", 2 * INDENT, "");
    json_t *item = list->make_item(list->context, at);
    print_nested(file, item, 2);
    json_decref(item);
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
    print_nested(file, json_object_iter_value(member), 1);
  }
  for (size_t at = 0; at < list_count; at++)
    print_list(file, &lists[at]);
  fputs("\n}\n", file);
  json_decref(document);
}

void lc_json_print(FILE *file, json_t *document) {
  lc_json_print_with(file, document, NULL, 0);
}
