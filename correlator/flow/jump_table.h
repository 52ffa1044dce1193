// Recognizes the table that an indirect jump goes through.
#pragma once

#include "flow/jump_table_limit.h"

// The jump goes to origin + (entry << shift).
struct lc_jump_table {
  uint64_t address;
  uint8_t entry_bytes;
  bool is_signed;
  uint8_t shift;
  uint64_t origin; // 0 where entries are addresses
  struct lc_index_limit limit;
};

// For the jump that ends `block`.
bool lc_jump_table_find(struct lc_slicer *slicer, uint32_t block, struct lc_jump_table *table);
