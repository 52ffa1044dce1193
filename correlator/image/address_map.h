// A map from ranges of addresses to objects. Add ranges in order of precedence, seal it, look up.
#pragma once

#include "base/array.h"
#include "base/target.h"

#include <stdbool.h>

struct lc_span {
  struct lc_range range;
  void *value;
};

struct lc_address_map {
  LC_ARRAY_FIELDS(struct lc_span);
};

static inline bool lc_range_holds(struct lc_range range, uint64_t address) {
  return range.start <= address && address < range.end;
}

void lc_address_map_add(struct lc_address_map *map, struct lc_range range, void *value,
                        struct lc_arena *arena);
// The map as ascending, disjoint spans. Where ranges overlap, the one added first wins.
struct lc_address_map lc_address_map_seal(const struct lc_address_map *map, struct lc_arena *arena);

// In a sealed map: the spans that overlap `range`, and the value at `address` or NULL.
struct lc_address_map lc_address_map_slice(const struct lc_address_map *map, struct lc_range range);
void *lc_address_map_find(const struct lc_address_map *map, uint64_t address);
// The span that holds the address; all zeros if none does.
struct lc_span lc_address_map_span(const struct lc_address_map *map, uint64_t address);

// These work on arrays of structs that start with a uint64_t address, sorted by lc_compare_uint64.
// LC_RANK counts the items at or before `address`, and LC_FIND gives the last one that is exactly
// there, or NULL.
size_t lc_address_rank(const void *items, size_t count, size_t item_size, uint64_t address);
const void *lc_address_find(const void *items, size_t count, size_t item_size, uint64_t address);
#define LC_RANK(array, address)                                                                    \
  lc_address_rank((array).items, (array).count, sizeof *(array).items, (address))
#define LC_FIND(array, address)                                                                    \
  lc_address_find((array).items, (array).count, sizeof *(array).items, (address))
