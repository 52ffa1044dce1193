// Golden tests of a decoder: an instruction's bytes against one line that says all about it.
#pragma once

#include "isa/isa.h"

struct golden {
  const char *hex; // in memory order
  const char *text, *summary;
};

// Operation and lanes x bits (f: float, v: other SIMD, t: typeless); then the registers that it
// reads and writes, its traits, its access, and its effects.
const char *summarize(enum lc_arch arch, const struct lc_insn *insn, struct lc_arena *arena);

// Decodes at address 0x1000; fails the test if that is not one whole instruction.
struct lc_insn decode_hex(struct lc_decoder *decoder, const char *hex, struct lc_arena *arena);
void check_goldens(enum lc_arch arch, const struct golden *goldens, size_t count);
