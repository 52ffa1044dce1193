// Members of saved JSON. One that is missing or of the wrong type counts as unknown.
#pragma once

#include "base/position.h"

#include <jansson.h>

const char *lc_saved_text(const json_t *object, const char *key, struct lc_arena *arena);
bool lc_saved_is_word(const json_t *object, const char *key, const char *word);
uint32_t lc_saved_count(const json_t *object, const char *key, uint32_t otherwise);
struct lc_position lc_saved_position(const json_t *object, struct lc_arena *arena);
struct lc_strings lc_saved_strings(const json_t *array, struct lc_arena *arena);
