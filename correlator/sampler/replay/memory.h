// The memory that a replay sees: its own stores, over the sample's copy of the stack, over the
// running program's memory as it is now. The program's memory is only ever read.
#pragma once

#include "image/image.h"

// A value of which some low bits may be known.
struct lc_cell {
  uint64_t bits;
  // The step of the latest load from a moving address that it depends on, which tells data from
  // counters; or LC_STAMP_LOST.
  uint32_t stamp;
  uint8_t known_bits, width;
};

// It is unknown because iterations were skipped, not because a replay cannot compute it.
#define LC_STAMP_LOST UINT32_MAX

struct lc_memory;

struct lc_memory *lc_memory_create(struct lc_arena *arena);
// Forgets all, and starts from a thread's stack as it was at a sample.
void lc_memory_reset(struct lc_memory *memory, uint32_t tid, uint64_t stack_pointer,
                     struct lc_bytes stack);

// Of at most 8 bytes.
struct lc_cell lc_memory_load(struct lc_memory *memory, uint64_t address, unsigned size);
// More than 8 bytes become unknown.
void lc_memory_store(struct lc_memory *memory, uint64_t address, unsigned size,
                     struct lc_cell value);

// Whether the sample has these bytes, so that they are not from a later time.
bool lc_memory_was_sampled(const struct lc_memory *memory, uint64_t address);
// 0, or why the replay cannot go on: an errno from reading, or ENOBUFS.
int lc_memory_trouble(const struct lc_memory *memory);
