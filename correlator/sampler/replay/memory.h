// The memory that a replay sees has three layers: its own stores, then the sample's copy of the
// stack, and then the running program's memory as it is now. The last is only ever read.
#pragma once

#include "image/address_map.h"
#include "image/image.h"

// A value of which some low bits may be known.
struct lc_memory_cell {
  uint64_t bits;
  // The step of the latest load from a moving address that it depends on, which tells data from
  // counters; or LC_STAMP_LOST.
  uint32_t stamp;
  uint8_t known_bits, width;
};

// The value is unknown because iterations were skipped, not because a replay cannot compute it.
#define LC_STAMP_LOST UINT32_MAX

enum { LC_MAX_MEMORY_PAGES = 1024 };

// All zeros but `arena` is empty.
struct lc_memory {
  struct lc_arena *arena;
  uint32_t tid;
  struct lc_range sampled; // the bytes that the sample has; all others are from a later time
  struct lc_bytes stack;   // those bytes, as they were
  int error;               // 0, or why the replay cannot go on: an errno from reading, or ENOBUFS
  LC_ARRAY(struct lc_memory_page *) pool;
  size_t pages_used;
  struct lc_memory_page *table[2 * LC_MAX_MEMORY_PAGES]; // open addressing, for speed
};

// Forgets all, and starts from a thread's stack as it was at a sample. That copy has to last.
void lc_memory_reset(struct lc_memory *memory, uint32_t tid, uint64_t stack_pointer,
                     struct lc_bytes stack);

// Of at most 8 bytes.
struct lc_memory_cell lc_memory_load(struct lc_memory *memory, uint64_t address, unsigned size);
// More than 8 bytes become unknown.
void lc_memory_store(struct lc_memory *memory, uint64_t address, unsigned size,
                     struct lc_memory_cell value);
