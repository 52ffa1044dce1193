// What the files of the x86-64 decoder share: Zydis's view of one instruction.
#pragma once

#include "isa/backend.h"
#include "isa/family.h"

#include <Zydis/Zydis.h>

enum { LC_X86_RAX = LC_REG_GENERAL, LC_X86_RSP = LC_X86_RAX + 4, LC_X86_RBP, LC_X86_RSI };

// The traits of a family.
enum {
  LC_X86_TYPELESS = 1 << 0,
  LC_X86_WHOLE = 1 << 1,     // works on all of its widest register, whatever the other operands
  LC_X86_SINGLE = 1 << 2,    // works on one element
  LC_X86_MERGES = 1 << 3,    // a scalar operation that passes the upper elements through
  LC_X86_CANCELS = 1 << 4,   // gives zero when both sources are one register
  LC_X86_FILLS = 1 << 5,     // gives all ones when both sources are one register
  LC_X86_COPIES = 1 << 6,    // between registers, it copies all of one
  LC_X86_ALIGNED = 1 << 7,   // in every encoding
  LC_X86_UNALIGNED = 1 << 8, // even in its SSE encoding
  LC_X86_BROADCASTS = 1 << 9,
  LC_X86_MASKED = 1 << 10,   // by a vector register
  LC_X86_MAY_KEEP = 1 << 11, // leaves its destination alone for some inputs
  // The size of its elements in bytes.
  LC_X86_BYTE = 1 << 12,
  LC_X86_WORD = 2 * LC_X86_BYTE,
  LC_X86_DWORD = 4 * LC_X86_BYTE,
  LC_X86_QWORD = 8 * LC_X86_BYTE,
};

struct lc_x86_insn {
  ZydisDecodedInstruction info;
  ZydisDecodedOperand all[ZYDIS_MAX_OPERAND_COUNT];
  // Those that are written in assembly, destination first, without AVX-512's write mask.
  const ZydisDecodedOperand *operands[ZYDIS_MAX_OPERAND_COUNT];
  unsigned operand_count;
  struct lc_opcode_family family;
  const struct lc_x86_form *form; // of its effect
};

static inline bool lc_x86_has(const struct lc_x86_insn *x86, unsigned traits) {
  return x86->family.traits & traits;
}

static inline bool lc_x86_is_masked(const struct lc_x86_insn *x86) {
  return x86->info.avx.mask.reg > ZYDIS_REGISTER_K0;
}

static inline int lc_x86_vector_register(int number, unsigned bits) {
  if (bits > 256)
    return ZYDIS_REGISTER_ZMM0 + number;
  return (bits > 128 ? ZYDIS_REGISTER_YMM0 : ZYDIS_REGISTER_XMM0) + number;
}

// LC_REG_NONE for one that loopcorr does not follow, such as rip or a segment.
lc_reg lc_x86_reg(ZydisRegister reg);
// LC_REG_NONE if it is no register.
lc_reg lc_x86_operand_reg(const ZydisDecodedOperand *operand);
struct lc_opcode_family lc_x86_family(ZydisMnemonic mnemonic);
const struct lc_x86_form *lc_x86_form(ZydisMnemonic mnemonic);
size_t lc_x86_encode(struct lc_synthetic_insn synthetic, uint8_t bytes[LC_MAX_INSN_BYTES]);

// Each fills in its part of `insn`, and may use what those before it did.
void lc_x86_describe_elements(const struct lc_x86_insn *x86, struct lc_insn *insn);
void lc_x86_describe_access(const struct lc_x86_insn *x86, struct lc_insn *insn);
void lc_x86_describe_registers(const struct lc_x86_insn *x86, struct lc_insn *insn);
void lc_x86_describe_effects(const struct lc_x86_insn *x86, struct lc_insn *insn);

// Returns false if it has none.
bool lc_x86_vector_effect(const struct lc_x86_insn *x86, const struct lc_insn *insn,
                          struct lc_vector_effect *effect);
// Completes one on floats. `name` lacks the "v" of AVX; `control` is the immediate, or negative.
void lc_x86_describe_floats(const char *name, int control, struct lc_vector_effect *effect);
