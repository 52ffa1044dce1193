// Sealing cuts the address space at both ends of every range, then lets each range in turn claim
// the pieces within it that are still free. Claimed runs are skipped through a union-find forest
// with path halving, so the time does not depend on how deeply ranges nest.
//
// Adding A = [20, 30) and then B = [10, 40) makes pieces that start at 10, 20, 30 and 40. A claims
// the second, and B the first and third. The sealed map is B [10, 20), A [20, 30), B [30, 40).
#include "image/address_map.h"

#include "base/assert.h"

struct piece {
  uint64_t start;
  size_t next_free; // its own index while it is free
  void *value;
};

static uint64_t start_of(const void *items, size_t item_size, size_t at) {
  return *(const uint64_t *)((const char *)items + at * item_size);
}

// A binary search with no branch on the comparison, which would be mispredicted half the time.
size_t lc_address_rank(const void *items, size_t count, size_t item_size, uint64_t address) {
  size_t low = 0;
  for (; count > 1; count -= count / 2)
    low += start_of(items, item_size, low + count / 2) <= address ? count / 2 : 0;
  return low + (count && start_of(items, item_size, low) <= address);
}

const void *lc_address_find(const void *items, size_t count, size_t item_size, uint64_t address) {
  size_t rank = lc_address_rank(items, count, item_size, address);
  const uint64_t *last = rank ? (const void *)((const char *)items + (rank - 1) * item_size) : NULL;
  return last && *last == address ? last : NULL;
}

void lc_address_map_add(struct lc_address_map *map, struct lc_range range, void *value,
                        struct lc_arena *arena) {
  if (range.start < range.end)
    LC_PUSH(arena, map, (struct lc_span){range, value});
}

static size_t first_free(struct piece *pieces, size_t at) {
  while (pieces[at].next_free != at) {
    pieces[at].next_free = pieces[pieces[at].next_free].next_free;
    at = pieces[at].next_free;
  }
  return at;
}

// Where several ranges end or start at one address, all pieces there but the last are empty.
struct lc_address_map lc_address_map_seal(const struct lc_address_map *map,
                                          struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct piece) pieces = {.items = LC_NEW(&scratch, struct piece, 2 * map->count)};
  LC_EACH (span, *map) {
    pieces.items[pieces.count++].start = span->range.start;
    pieces.items[pieces.count++].start = span->range.end;
  }
  LC_SORT(pieces, lc_compare_uint64);
  LC_EACH (piece, pieces)
    piece->next_free = piece - pieces.items;

  LC_EACH (span, *map) {
    size_t at = first_free(pieces.items, LC_RANK(pieces, span->range.start) - 1);
    for (; pieces.items[at].start < span->range.end; at = first_free(pieces.items, at))
      pieces.items[at] = (struct piece){pieces.items[at].start, at + 1, span->value};
  }
  LC_ASSERT(!pieces.count || !LC_LAST(pieces).value); // it starts where the last range ends

  struct lc_address_map sealed = {.items = LC_NEW(arena, struct lc_span, pieces.count)};
  LC_EACH (piece, pieces) {
    if (!piece->value || piece->start == piece[1].start)
      continue;
    struct lc_span *last = sealed.count ? &LC_LAST(sealed) : NULL;
    if (last && last->value == piece->value && last->range.end == piece->start)
      last->range.end = piece[1].start;
    else
      sealed.items[sealed.count++] = (struct lc_span){{piece->start, piece[1].start}, piece->value};
  }
  return sealed;
}

struct lc_address_map lc_address_map_slice(const struct lc_address_map *map,
                                           struct lc_range range) {
  if (!map->count || range.start >= range.end)
    return (struct lc_address_map){0};
  size_t first = LC_RANK(*map, range.start);
  if (first && map->items[first - 1].range.end > range.start)
    first--;
  return (struct lc_address_map){.items = map->items + first,
                                 .count = LC_RANK(*map, range.end - 1) - first};
}

struct lc_span lc_address_map_span(const struct lc_address_map *map, uint64_t address) {
  size_t rank = LC_RANK(*map, address);
  return rank && address < map->items[rank - 1].range.end ? map->items[rank - 1]
                                                          : (struct lc_span){0};
}

void *lc_address_map_find(const struct lc_address_map *map, uint64_t address) {
  return lc_address_map_span(map, address).value;
}
