// Reads little-endian fields from bytes that may be damaged. Reading past the end gives zeros and
// sets `failed`, so a decoder checks once per record, not once per field.
#pragma once

#include "base/integer.h"
#include "image/types.h"

#include <string.h>

struct lc_cursor {
  const uint8_t *at;
  size_t left;
  bool failed;
};

static inline void lc_cursor_fail(struct lc_cursor *cursor) {
  cursor->left = 0;
  cursor->failed = true;
}

// Splits off the next `size` bytes.
static inline struct lc_cursor lc_cursor_take(struct lc_cursor *cursor, uint64_t size) {
  if (size > cursor->left)
    lc_cursor_fail(cursor);
  if (cursor->failed || size == 0)
    return (struct lc_cursor){cursor->at, 0, cursor->failed};
  cursor->at += size;
  cursor->left -= size;
  return (struct lc_cursor){cursor->at - size, size, false};
}

static inline struct lc_cursor lc_cursor_at(struct lc_bytes bytes, uint64_t offset) {
  struct lc_cursor cursor = {bytes.data, bytes.size, false};
  lc_cursor_take(&cursor, offset);
  return cursor;
}

static inline uint64_t lc_cursor_fixed(struct lc_cursor *cursor, size_t size) {
  struct lc_cursor field = lc_cursor_take(cursor, size);
  uint64_t value = 0;
  while (field.left)
    value = value << 8 | field.at[--field.left];
  return value;
}

static inline uint64_t lc_cursor_leb128(struct lc_cursor *cursor, bool is_signed) {
  uint64_t value = 0, byte;
  unsigned bits = 0;
  do {
    byte = lc_cursor_fixed(cursor, 1);
    value |= bits < 64 ? (byte & 0x7f) << bits : 0;
    bits = LC_MIN(bits + 7, 64);
  } while (byte & 0x80);
  return is_signed ? (uint64_t)lc_sign_extend(value, bits) : value;
}

static inline uint64_t lc_cursor_uleb(struct lc_cursor *cursor) {
  return lc_cursor_leb128(cursor, false);
}

static inline const char *lc_cursor_string(struct lc_cursor *cursor) {
  size_t length = cursor->left ? strnlen((const char *)cursor->at, cursor->left) : 0;
  struct lc_cursor text = lc_cursor_take(cursor, length + 1);
  return text.failed ? "" : (const char *)text.at;
}
