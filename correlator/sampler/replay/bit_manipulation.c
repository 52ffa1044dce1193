#include "sampler/replay/bit_manipulation.h"

#include "base/text.h"

static uint64_t rotate_right(uint64_t value, uint64_t by, unsigned bits) {
  by %= bits;
  return by ? value >> by | value << (bits - by) : value;
}

uint64_t lc_bit_manipulation(const char *mnemonic, uint64_t a, uint64_t b, unsigned bits) {
  uint64_t low = b & UINT8_MAX;
  unsigned width = a ? 64 - (unsigned)__builtin_clzll(a) : 0;
  unsigned zeros = a ? (unsigned)__builtin_ctzll(a) : bits;
  const struct {
    const char *mnemonic;
    uint64_t result;
  } results[] = {{"bextr", low < bits ? lc_low_bits(a >> low, b >> 8 & UINT8_MAX) : 0},
                 {"andn", ~a & b},
                 {"bzhi", lc_low_bits(a, low)},
                 {"blsi", a & -a},
                 {"blsr", a & (a - 1)},
                 {"tzcnt", zeros},
                 {"bsf", zeros},
                 {"lzcnt", bits - width},
                 {"bsr", width - 1},
                 {"popcnt", (uint64_t)__builtin_popcountll(a)},
                 {"rol", rotate_right(a, bits - low % bits, bits)}};
  for (size_t at = 0; at < LC_COUNT_OF(results); at++)
    if (lc_text_equal(results[at].mnemonic, mnemonic))
      return results[at].result;
  return rotate_right(a, low, bits);
}
