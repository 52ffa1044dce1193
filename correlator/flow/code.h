// A function's instructions, fully decoded, with the source location of each. The outline of a
// call says where it really goes: see callees.h.
#pragma once

#include "base/assert.h"
#include "flow/cfg.h"
#include "image/debug.h"

struct lc_code {
  const struct lc_image *image;
  const struct lc_cfg *cfg;
  const struct lc_abi *abi;
  LC_ARRAY(struct lc_insn) insns; // block after block
  struct lc_location *locations;  // for each instruction
  uint32_t *block_of;             // for each instruction
  uint32_t *block_starts;         // each block's first instruction, then the end of the last
};

#define LC_EACH_INSN(at, code, block)                                                              \
  for (uint32_t at = (code)->block_starts[block]; (at) < (code)->block_starts[(block) + 1]; (at)++)

struct lc_code lc_code_decode(struct lc_image *image, const struct lc_cfg *cfg,
                              struct lc_decoder *decoder, struct lc_arena *arena);

// A trace may also have instructions of a callee, or ones that an edit made.
static inline bool lc_code_holds(const struct lc_code *code, const struct lc_insn *insn) {
  return (uintptr_t)insn - (uintptr_t)code->insns.items < code->insns.count * sizeof *insn;
}

static inline uint32_t lc_code_index(const struct lc_code *code, const struct lc_insn *insn) {
  LC_ASSERT(lc_code_holds(code, insn));
  return (uint32_t)(insn - code->insns.items);
}

static inline bool lc_insn_is_call(const struct lc_insn *insn) {
  return insn->brief.control == LC_CONTROL_CALL || insn->brief.control == LC_CONTROL_INDIRECT_CALL;
}

static inline bool lc_insn_is_indirect(const struct lc_insn *insn) {
  return insn->brief.control == LC_CONTROL_INDIRECT_CALL ||
         insn->brief.control == LC_CONTROL_INDIRECT_JUMP;
}

static inline bool lc_insn_moves_data(const struct lc_insn *insn) {
  return insn->access.loads || insn->access.stores;
}

// The conditional branch that ends a block, or NULL.
const struct lc_insn *lc_code_branch(const struct lc_code *code, uint32_t block);
// The symbol that a call or a jump to another function reaches, or NULL.
const char *lc_code_callee(const struct lc_code *code, const struct lc_insn *insn);
