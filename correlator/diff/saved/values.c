#include "diff/saved/values.h"

#include "base/text.h"

const char *lc_saved_text(const json_t *object, const char *key, struct lc_arena *arena) {
  return lc_arena_strdup(arena, json_string_value(json_object_get(object, key)));
}

bool lc_saved_is_word(const json_t *object, const char *key, const char *word) {
  return lc_text_equal(json_string_value(json_object_get(object, key)), word);
}

uint32_t lc_saved_count(const json_t *object, const char *key, uint32_t otherwise) {
  const json_t *value = json_object_get(object, key);
  json_int_t count = json_integer_value(value);
  return json_is_integer(value) && count >= 0 && count < UINT32_MAX ? (uint32_t)count : otherwise;
}

struct lc_position lc_saved_position(const json_t *object, struct lc_arena *arena) {
  return (struct lc_position){lc_saved_text(object, "file", arena),
                              lc_saved_count(object, "line", 0),
                              lc_saved_count(object, "column", 0)};
}

struct lc_strings lc_saved_strings(const json_t *array, struct lc_arena *arena) {
  struct lc_strings strings = {0};
  for (size_t at = 0; at < json_array_size(array); at++)
    if (json_is_string(json_array_get(array, at)))
      LC_PUSH(arena, &strings,
              lc_arena_strdup(arena, json_string_value(json_array_get(array, at))));
  return strings;
}
