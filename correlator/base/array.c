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

size_t lc_lower_bound(const void *items, size_t count, size_t item_size, const void *key,
                      int (*compare)(const void *item, const void *key)) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare((const char *)items + middle * item_size, key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

int lc_compare_uint32(const void *a, const void *b) {
  return LC_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

int lc_compare_uint64(const void *a, const void *b) {
  return LC_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}
