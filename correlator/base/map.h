// A hash table whose keys are bytes, and whose memory belongs to an arena.
#pragma once

#include "base/arena.h"

// All zeros is an empty map.
struct lc_map {
  struct lc_map_entry *entries;
};

// NULL if the map lacks the key.
void *lc_map_find(struct lc_map map, const void *key, size_t key_size);
// Copies a new key into the map, with a value of zeros. A value never moves.
__attribute__((returns_nonnull)) void *lc_map_get(struct lc_arena *arena, struct lc_map *map,
                                                  const void *key, size_t key_size,
                                                  size_t value_size);
