// Which of a loop's instructions do work that vectors could do, and how much of a vector each uses.
#pragma once

#include "flow/trace.h"

struct lc_packing {
  bool is_packable; // else it controls the loop or makes addresses
  unsigned lanes, element_bits;
};

// For each instruction of the trace.
struct lc_packing *lc_packing_of(const struct lc_trace *trace, struct lc_arena *arena);

bool lc_insn_is_fp_arithmetic(const struct lc_insn *insn);
// Work in general registers, other than branches and the loop's own counting.
bool lc_trace_insn_is_scalar_integer(const struct lc_trace_insn *traced);
bool lc_insn_is_shuffle(const struct lc_insn *insn);
// It controls the loop, or steps a register by a constant.
bool lc_trace_insn_only_counts(const struct lc_trace_insn *traced);
