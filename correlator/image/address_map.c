// Sealing cuts the address space at every range's ends, then lets each range in turn claim the
// pieces within it that are still free. Claimed runs are skipped through a union-find forest, so
// the time does not depend on how deeply ranges nest.
#include "image/address_map.h"

struct piece {
  uint64_t start;
  size_t next_free; // its own index while it is free
  void *value;
};

struct pieces {
  LC_ARRAY_FIELDS(struct piece);
};

int lc_address_compare(const void *a, const void *b) {
  return LC_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

size_t lc_address_rank(const void *items, size_t count, size_t item_size, uint64_t address) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (*(const uint64_t *)((const char *)items + middle * item_size) <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void lc_address_map_add(struct lc_address_map *map, struct lc_range range, void *value,
                        struct lc_arena *arena) {
  if (range.start < range.end)
    LC_PUSH(arena, map, (struct lc_span){range, value});
}

static struct pieces cut_pieces(const struct lc_address_map *map, struct lc_arena *arena) {
  size_t count = 2 * map->count;
  uint64_t *cuts = LC_NEW(arena, uint64_t, count);
  for (size_t at = 0; at < map->count; at++) {
    cuts[2 * at] = map->items[at].range.start;
    cuts[2 * at + 1] = map->items[at].range.end;
  }
  qsort(cuts, count, sizeof *cuts, lc_address_compare);
  struct pieces pieces = {.items = LC_NEW(arena, struct piece, count)};
  for (size_t at = 0; at < count; at++)
    if (at == 0 || cuts[at] != cuts[at - 1]) {
      pieces.items[pieces.count] = (struct piece){.start = cuts[at], .next_free = pieces.count};
      pieces.count++;
    }
  return pieces;
}

static size_t first_free(struct piece *pieces, size_t at) {
  while (pieces[at].next_free != at) {
    pieces[at].next_free = pieces[pieces[at].next_free].next_free;
    at = pieces[at].next_free;
  }
  return at;
}

static void claim(struct pieces pieces, const struct lc_span *span) {
  size_t at = first_free(pieces.items, LC_RANK(pieces, span->range.start) - 1);
  for (; pieces.items[at].start < span->range.end; at = first_free(pieces.items, at)) {
    pieces.items[at].value = span->value;
    pieces.items[at].next_free = at + 1;
  }
}

struct lc_address_map lc_address_map_seal(const struct lc_address_map *map,
                                          struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct pieces pieces = cut_pieces(map, &scratch);
  LC_EACH (span, *map)
    claim(pieces, span);

  struct lc_address_map sealed = {.items = LC_NEW(arena, struct lc_span, pieces.count)};
  LC_EACH (piece, pieces) {
    if (!piece->value)
      continue;
    if (piece > pieces.items && piece[-1].value == piece->value)
      LC_LAST(sealed).range.end = piece[1].start;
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

void *lc_address_map_find(const struct lc_address_map *map, uint64_t address) {
  size_t rank = LC_RANK(*map, address);
  return rank && address < map->items[rank - 1].range.end ? map->items[rank - 1].value : NULL;
}
