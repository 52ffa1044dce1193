// Arithmetic on two's complement integers that C leaves undefined at its edges.
#pragma once

#include <stdint.h>

// The low `bits` of the value, as a signed number.
static inline int64_t lc_sign_extend(uint64_t value, unsigned bits) {
  unsigned unused = (64 - bits) % 64;
  return (int64_t)(value << unused) >> unused;
}

// The absolute value, also of INT64_MIN.
static inline uint64_t lc_magnitude(int64_t number) {
  return number < 0 ? -(uint64_t)number : (uint64_t)number;
}
