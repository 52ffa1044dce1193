// Typed growable arrays whose memory belongs to an arena. All zeros is an empty array.
//
//   LC_ARRAY(int) primes = {0};
//   LC_PUSH(arena, &primes, 2);
//   LC_EACH (prime, primes)
//     sum += *prime;
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot take parentheses

#define LC_ARRAY_FIELDS(type)                                                                      \
  type *items;                                                                                     \
  size_t count, capacity

#define LC_ARRAY(type)                                                                             \
  struct {                                                                                         \
    LC_ARRAY_FIELDS(type);                                                                         \
  }

// Pushing may move the items. The value may be a compound literal.
#define LC_PUSH(arena, array, ...)                                                                 \
  do {                                                                                             \
    __typeof__(array) lc_target = (array);                                                         \
    __typeof__(*lc_target->items) lc_item = __VA_ARGS__;                                           \
    if (lc_target->count == lc_target->capacity)                                                   \
      lc_target->items =                                                                           \
          lc_array_grow((arena), lc_target->items, &lc_target->capacity, sizeof lc_item);          \
    lc_target->items[lc_target->count++] = lc_item;                                                \
  } while (0)

// Walks a pointer over anything that has `items` and `count`.
#define LC_EACH(item, array)                                                                       \
  for (__typeof__((array).items[0]) *item = (array).items;                                         \
       (array).count && item < (array).items + (array).count; item++)

// NOLINTEND(bugprone-macro-parentheses)

#define LC_LAST(array) ((array).items[(array).count - 1])
#define LC_SORT(array, compare)                                                                    \
  ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, (compare)) : (void)0)

// The index of the first item that is not less than `key`, or the count. `compare` gets an item,
// then the key.
#define LC_LOWER_BOUND(array, key, compare)                                                        \
  lc_lower_bound((array).items, (array).count, sizeof *(array).items, (key), (compare))
// The item of a sorted array for which `compare(key, item)` is 0, or NULL.
#define LC_SEARCH(array, key, compare)                                                             \
  ((array).count ? bsearch((key), (array).items, (array).count, sizeof *(array).items, (compare))  \
                 : NULL)

#define LC_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
#define LC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LC_MAX(a, b) ((a) > (b) ? (a) : (b))
// -1, 0 or 1, as qsort wants.
#define LC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
// For qsort and bsearch over such integers, or over structs whose first member is one.
int lc_compare_uint32(const void *a, const void *b);
int lc_compare_uint64(const void *a, const void *b);

struct lc_strings {
  LC_ARRAY_FIELDS(const char *);
};

struct lc_indices {
  LC_ARRAY_FIELDS(uint32_t);
};

__attribute__((returns_nonnull)) void *lc_array_grow(struct lc_arena *arena, const void *items,
                                                     size_t *capacity, size_t item_size);
size_t lc_lower_bound(const void *items, size_t count, size_t item_size, const void *key,
                      int (*compare)(const void *item, const void *key));
