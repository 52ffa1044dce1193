// What the fuzzers share. Each gives libFuzzer's bytes to one reader, which may refuse them but
// must not crash, hang, leak or swell.
#pragma once

#include "base/error.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The path of a file in memory that holds the bytes, until the next call.
static inline const char *as_file(const uint8_t *data, size_t size, struct lc_arena *arena) {
  static int file = -1;
  if (file < 0)
    file = memfd_create("input", 0);
  if (ftruncate(file, (off_t)size) != 0 || pwrite(file, data, size, 0) != (ssize_t)size)
    abort();
  return lc_arena_printf(arena, "/proc/self/fd/%d", file);
}

// Whether a call succeeded.
static inline int is_accepted(struct lc_error *error) {
  int accepted = !error;
  lc_error_destroy(error);
  return accepted;
}
