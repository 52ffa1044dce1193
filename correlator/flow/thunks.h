// Against speculative execution, compilers replace an indirect call, an indirect jump or a return
// with a direct transfer to a thunk that does the same by other means.
#pragma once

#include "flow/cfg.h"

// All zeros is no thunk.
struct lc_thunk {
  bool is_return, is_indirect_jump;
  // What it jumps through: a register, a slot at a fixed address, or with neither, other memory.
  lc_reg reg;
  uint64_t slot;
};

struct lc_thunk lc_thunk_at(const struct lc_image *image, uint64_t address,
                            struct lc_decoder *decoder);
// Whether x86-64 code starts with the endless loop that a retpoline leaves for speculation.
bool lc_is_speculation_trap(struct lc_bytes code);
