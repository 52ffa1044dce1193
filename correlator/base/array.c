#include "base/array.h"

#include <string.h>

void *lc_array_grow(struct lc_arena *arena, const void *items, size_t *capacity, size_t item_size) {
  size_t count = *capacity;
  *capacity = count ? 2 * count : 4;
  void *grown = lc_arena_alloc(arena, *capacity, item_size);
  if (count)
    memcpy(grown, items, count * item_size);
  return grown;
}
