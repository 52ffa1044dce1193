// A set of small numbers, one bit each. The caller knows its size.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

struct lc_bits {
  uint64_t *words;
};

// An empty set with room for the numbers up to and including `largest`.
static inline struct lc_bits lc_bits_create(struct lc_arena *arena, size_t largest) {
  return (struct lc_bits){LC_NEW(arena, uint64_t, largest / 64 + 1)};
}

static inline struct lc_bits lc_bits_copy(struct lc_arena *arena, struct lc_bits bits,
                                          size_t largest) {
  return (struct lc_bits){lc_arena_copy(arena, bits.words, largest / 64 + 1, sizeof *bits.words)};
}

static inline void lc_bits_add(struct lc_bits bits, uint32_t number) {
  bits.words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline void lc_bits_remove(struct lc_bits bits, uint32_t number) {
  bits.words[number / 64] &= ~(UINT64_C(1) << number % 64);
}

static inline bool lc_bits_have(struct lc_bits bits, uint32_t number) {
  return bits.words[number / 64] >> number % 64 & 1;
}

// The lowest member in [from, end), or `end`.
static inline uint32_t lc_bits_next(struct lc_bits bits, uint32_t from, uint32_t end) {
  for (; from < end; from = (from / 64 + 1) * 64) {
    uint64_t rest = bits.words[from / 64] >> from % 64;
    if (rest) {
      from += (uint32_t)__builtin_ctzll(rest);
      break;
    }
  }
  return from < end ? from : end;
}
