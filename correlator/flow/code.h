// A function's instructions, fully decoded, with the source location of each. decode.h makes them.
#pragma once

#include "base/assert.h"
#include "flow/cfg.h"
#include "image/debug.h"

struct lc_insns {
  LC_ARRAY_FIELDS(struct lc_insn);
};

// Appends the instructions of a range, up to any bytes that are none.
void lc_insns_decode(struct lc_insns *insns, const struct lc_image *image, struct lc_range range,
                     struct lc_decoder *decoder, struct lc_arena *arena);

struct lc_code {
  const struct lc_image *image;
  const struct lc_cfg *cfg;
  const struct lc_abi *abi;
  struct lc_insns insns;         // block after block
  struct lc_location *locations; // for each instruction
  uint32_t *block_of;            // for each instruction
  uint32_t *block_starts;        // each block's first instruction, then the end of the last
};

#define LC_EACH_INSN(at, code, block)                                                              \
  for (uint32_t at = (code)->block_starts[block]; (at) < (code)->block_starts[(block) + 1]; (at)++)

// A trace may also have instructions of a callee, or ones that an edit made.
static inline bool lc_code_holds(const struct lc_code *code, const struct lc_insn *insn) {
  return (uintptr_t)insn - (uintptr_t)code->insns.items < code->insns.count * sizeof *insn;
}

static inline uint32_t lc_code_index(const struct lc_code *code, const struct lc_insn *insn) {
  LC_ASSERT(lc_code_holds(code, insn));
  return (uint32_t)(insn - code->insns.items);
}

static inline uint32_t lc_code_block(const struct lc_code *code, const struct lc_insn *insn) {
  return code->block_of[lc_code_index(code, insn)];
}

static inline struct lc_location lc_code_location(const struct lc_code *code,
                                                  const struct lc_insn *insn) {
  return code->locations[lc_code_index(code, insn)];
}

static inline bool lc_insn_is_indirect(const struct lc_insn *insn) {
  return insn->brief.control == LC_CONTROL_INDIRECT_CALL ||
         insn->brief.control == LC_CONTROL_INDIRECT_JUMP;
}

// The conditional branch that ends a block, or NULL.
const struct lc_insn *lc_code_branch(const struct lc_code *code, uint32_t block);
// The symbol that a call or a jump to another function reaches, or NULL.
const char *lc_code_callee(const struct lc_code *code, const struct lc_insn *insn);
