#include "base/map.h"

// uthash allocates its buckets from the `arena` of the function that adds an entry.
#define uthash_malloc(size) lc_arena_alloc(arena, 1, (size))
#define uthash_free(memory, size) (void)0
#include <uthash.h>

struct lc_map_entry {
  void *value;
  UT_hash_handle hh;
};

void *lc_map_find(struct lc_map map, const void *key, size_t key_size) {
  struct lc_map_entry *entry;
  HASH_FIND(hh, map.entries, key, key_size, entry);
  return entry ? entry->value : NULL;
}

void *lc_map_get(struct lc_arena *arena, struct lc_map *map, const void *key, size_t key_size,
                 size_t value_size) {
  void *value = lc_map_find(*map, key, key_size);
  if (value)
    return value;
  struct lc_map_entry *entry = LC_NEW(arena, struct lc_map_entry, 1);
  entry->value = lc_arena_alloc(arena, 1, value_size);
  key = lc_arena_copy(arena, key, key_size, 1);
  HASH_ADD_KEYPTR(hh, map->entries, key, key_size, entry);
  return entry->value;
}
