// How a loop walks through each of its arrays.
#pragma once

#include "flow/trace.h"

// From best to worst.
enum lc_stride {
  LC_STRIDE_ZERO,     // stays in place
  LC_STRIDE_UNIT,     // touches every byte that it passes, in either direction
  LC_STRIDE_CONSTANT, // leaves gaps of a known size
  LC_STRIDE_UNKNOWN,
  LC_STRIDE_INDIRECT,
  LC_STRIDE_COUNT,
};

struct lc_strides {
  enum lc_stride *of_insn; // that of its stream; zero for a stack slot, and with no access
  unsigned streams[LC_STRIDE_COUNT];
  unsigned stack_slots;
};

struct lc_strides lc_strides_of(const struct lc_trace *trace, struct lc_arena *arena);

static inline bool lc_address_is_invariant(const struct lc_address *address) {
  return address->evolution == LC_EVOLUTION_CONSTANT && !address->advance;
}

static inline bool lc_trace_insn_moves_data(const struct lc_trace_insn *traced) {
  return lc_insn_moves_data(traced->insn);
}
