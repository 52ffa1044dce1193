// Recognizes the table that an indirect jump goes through.
#pragma once

#include "flow/slice.h"

// The jump goes to origin + (entry << shift).
struct lc_jump_table {
  uint64_t address;
  uint8_t entry_bytes;
  bool is_signed;
  uint8_t shift;
  uint64_t origin; // 0 where entries are addresses
  uint32_t limit;  // on the index, exclusive; 0 if none is known
  bool is_guarded; // a comparison sets the limit, so the table is that long
};

// For the jump that ends `block`.
bool lc_jump_table_find(struct lc_slicer *slicer, uint32_t block, struct lc_jump_table *table);

// Sets `limit` and `is_guarded` from what is known of the index at a point.
void lc_jump_table_limit(struct lc_slicer *slicer, lc_reg index, struct lc_point point,
                         struct lc_jump_table *table);

// Offsets in the sweep, ascending.
struct lc_jump_targets {
  LC_ARRAY_FIELDS(uint32_t);
  bool may_lack_some;
};

// Instructions, by what leads to them so far.
struct lc_known_targets {
  struct lc_bits labels;    // some jump
  struct lc_bits unclaimed; // nothing
};

// `room` is how many bytes there are before the function's next table. Brings `known` up to date.
struct lc_jump_targets lc_jump_table_read(const struct lc_jump_table *table, uint64_t room,
                                          const struct lc_sweep *sweep,
                                          struct lc_known_targets known, struct lc_arena *arena);
