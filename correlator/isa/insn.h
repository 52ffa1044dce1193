// A machine instruction in terms that are the same on every architecture. Later stages see nothing
// else of the instruction set.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A whole architectural register: eax is rax, xmm3 is zmm3, d3 is z3. AArch64's zero register is
// not one; it reads as the immediate 0.
typedef uint8_t lc_reg;
enum {
  LC_REG_NONE,
  LC_REG_GENERAL,                      // + its number in the encoding; AArch64's sp is 31
  LC_REG_VECTOR = LC_REG_GENERAL + 32, // SIMD and floating point
  LC_REG_MASK = LC_REG_VECTOR + 32,    // AVX-512 masks, SVE predicates
  LC_REG_FLAGS = LC_REG_MASK + 16,
  LC_REG_CARRY, // x86 renames it apart from the other flags
  LC_REG_X87,   // the whole x87 stack
  LC_REG_COUNT,
};

struct lc_regs {
  uint64_t bits[2];
};

static inline bool lc_regs_have(struct lc_regs regs, lc_reg reg) {
  return regs.bits[reg / 64] >> reg % 64 & 1;
}

static inline void lc_regs_add(struct lc_regs *regs, lc_reg reg) {
  if (reg != LC_REG_NONE)
    regs->bits[reg / 64] |= UINT64_C(1) << reg % 64;
}

static inline void lc_regs_remove(struct lc_regs *regs, lc_reg reg) {
  regs->bits[reg / 64] &= ~(UINT64_C(1) << reg % 64);
}

static inline struct lc_regs lc_regs_union(struct lc_regs a, struct lc_regs b) {
  return (struct lc_regs){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}

static inline struct lc_regs lc_regs_common(struct lc_regs a, struct lc_regs b) {
  return (struct lc_regs){{a.bits[0] & b.bits[0], a.bits[1] & b.bits[1]}};
}

static inline struct lc_regs lc_regs_without(struct lc_regs a, struct lc_regs b) {
  return (struct lc_regs){{a.bits[0] & ~b.bits[0], a.bits[1] & ~b.bits[1]}};
}

// The lowest member above `after`, or LC_REG_NONE. Start a walk from LC_REG_NONE.
static inline lc_reg lc_regs_next(struct lc_regs regs, lc_reg after) {
  for (unsigned from = after + 1U; from < 128; from = (from / 64 + 1) * 64) {
    uint64_t rest = regs.bits[from / 64] >> from % 64;
    if (rest)
      return (lc_reg)(from + (unsigned)__builtin_ctzll(rest));
  }
  return LC_REG_NONE;
}

static inline bool lc_reg_is_general(lc_reg reg) {
  return reg >= LC_REG_GENERAL && reg < LC_REG_VECTOR;
}

static inline bool lc_reg_is_vector(lc_reg reg) {
  return reg >= LC_REG_VECTOR && reg < LC_REG_MASK;
}

enum lc_control {
  LC_CONTROL_NEXT, // falls through
  LC_CONTROL_JUMP,
  LC_CONTROL_BRANCH, // jumps or falls through
  LC_CONTROL_INDIRECT_JUMP,
  LC_CONTROL_CALL,
  LC_CONTROL_INDIRECT_CALL,
  LC_CONTROL_RETURN,
  LC_CONTROL_TRAP,
};

// What it takes to find blocks and loops, without decoding the operands.
struct lc_insn_brief {
  uint8_t length;
  bool is_padding; // a no-op, as between blocks and functions
  enum lc_control control;
  // Where a direct transfer goes. For an indirect one through a fixed memory slot, that slot.
  uint64_t target;
};

// How the two sides of the last comparison relate. Each is next to its opposite.
enum lc_condition {
  LC_CONDITION_OTHER,
  LC_CONDITION_NOT_OTHER,
  LC_CONDITION_EQUAL,
  LC_CONDITION_NOT_EQUAL,
  LC_CONDITION_LESS, // signed, as are the next three; a test of the sign flag counts as this
  LC_CONDITION_GREATER_EQUAL,
  LC_CONDITION_GREATER,
  LC_CONDITION_LESS_EQUAL,
  LC_CONDITION_BELOW, // unsigned, as are the next three
  LC_CONDITION_ABOVE_EQUAL,
  LC_CONDITION_ABOVE,
  LC_CONDITION_BELOW_EQUAL,
};

static inline enum lc_condition lc_condition_negate(enum lc_condition condition) {
  return (enum lc_condition)(condition ^ 1);
}

// What an instruction computes, apart from any load or store.
enum lc_operation {
  LC_OP_OTHER,
  LC_OP_NOP,
  LC_OP_MOVE, // plain loads, stores, gathers, integer extensions and constants too
  LC_OP_ADDRESS,
  LC_OP_ADD_SUB,
  LC_OP_MUL,
  LC_OP_FMA,
  LC_OP_DIV,
  LC_OP_SQRT,
  LC_OP_RECIPROCAL,
  LC_OP_RECIPROCAL_SQRT,
  LC_OP_MIN_MAX,
  LC_OP_COMPARE,
  LC_OP_LOGIC,
  LC_OP_SHIFT,
  LC_OP_SELECT,  // cmov, setcc, csel, blends
  LC_OP_SHUFFLE, // permutes, inserts, extracts, broadcasts, packs
  LC_OP_CONVERT,
  LC_OP_CONTROL,
};

// The memory at base + index * scale + displacement, by the registers' values before the
// instruction. An address relative to the program counter is folded into the displacement.
struct lc_access {
  bool loads, stores, prefetches; // all false for lea, and if there is no such operand
  bool is_masked;
  bool is_gather; // or scatter: `base` or `index` is a vector register
  bool is_broadcast;
  bool needs_alignment;
  bool is_thread_local;
  bool is_locked; // x86's atomic read-modify-write
  lc_reg base, index;
  uint8_t scale;
  // AArch64 can take the low 32 bits of a general index register, and extend them.
  bool index_is_32_bits, index_is_signed;
  uint16_t bytes; // moved in all, with every lane active
  int64_t displacement;
};

enum lc_operand_kind {
  LC_OPERAND_NONE,
  LC_OPERAND_REGISTER,
  LC_OPERAND_IMMEDIATE,
  LC_OPERAND_MEMORY,  // the `bits` at the instruction's access, `value` bytes into it
  LC_OPERAND_ADDRESS, // the access's address itself
};

// Its low `bits` are extended, then shifted left.
struct lc_operand {
  enum lc_operand_kind kind;
  lc_reg reg;
  uint8_t bits;
  bool is_signed;
  uint8_t shift;
  int64_t value;
};

enum lc_effect_kind {
  LC_EFFECT_COPY, // a
  LC_EFFECT_ADD,  // a + b; not and neg are subtractions from an immediate
  LC_EFFECT_SUB,
  LC_EFFECT_MUL,
  LC_EFFECT_MUL_ADD, // c + a * b
  LC_EFFECT_MUL_SUB, // c - a * b
  LC_EFFECT_SHIFT_LEFT,
  LC_EFFECT_SHIFT_RIGHT, // arithmetic if `a` is signed
  LC_EFFECT_AND,
  LC_EFFECT_OR,
  LC_EFFECT_XOR,
  LC_EFFECT_SELECT,  // a if the instruction's condition holds, else b
  LC_EFFECT_COMPARE, // sets the flags as a - b does; for ccmp, only if its condition holds
  LC_EFFECT_INSERT,  // a, with the `b.bits` bits from bit `b.shift` up replaced by b
  LC_EFFECT_NAMED,   // of a and b, as the mnemonic says: bit fields, counts, rotations, carries
};

// One piece of scalar integer arithmetic: enough to follow counters and pointers. An instruction's
// effects all read the state before it. Where it writes the flags and has no effect for them, they
// describe its first effect's result against zero.
//
// `to` is a general register, memory or LC_REG_FLAGS. It is LC_OPERAND_NONE for the test inside a
// compare-and-branch, and for `test a, b`, which is an AND that only the flags see. A move of one
// integer between a general and a vector register is a copy too, since compilers spill that way.
struct lc_effect {
  enum lc_effect_kind kind;
  struct lc_operand to, a, b, c;
};

enum { LC_MAX_EFFECTS = 3 };

// It starts the mnemonic of any repeated string instruction: "rep stosq", "rep scasb".
#define LC_REPEAT_PREFIX "rep "

struct lc_insn {
  uint64_t address;
  const uint8_t *bytes;
  struct lc_insn_brief brief;
  const char *mnemonic;        // lower case, without size suffix; lives as long as the decoder
  enum lc_condition condition; // of a branch or select

  enum lc_operation operation;
  bool is_simd;  // works on vector, floating-point or mask registers
  bool is_float; // its elements are floating point
  // Its elements' size is not part of its meaning: whole-register moves and bitwise logic.
  bool is_typeless;
  uint8_t element_bits;
  uint8_t lanes;          // elements that it processes: 1 for a scalar instruction
  uint16_t register_bits; // its widest register operand, as named
  uint8_t operand_shift;  // the 3 of AArch64's `add x0, x1, x2, lsl 3`

  struct lc_regs reads;  // for the computation; the access names the registers of the address
  struct lc_regs writes; // a call's are its own, not the callee's
  // Read only to keep the part that is not written, as by cvtsi2sd. Also in `reads`.
  lc_reg merges;
  // The base register that the access advances: push, pop, post-increment. Also in `writes`.
  lc_reg writes_back;
  lc_reg addend;         // of an FMA, if that is a register
  lc_reg divisor;        // of a division, likewise
  lc_reg repeat_count;   // of a string instruction with a `rep` prefix: how often it runs at most
  bool is_zero_idiom;    // its result does not depend on its inputs, so `reads` is empty
  bool is_register_move; // copies a whole register, which a renamer may do for free

  bool is_virtual; // an edit has left nothing of it but its dependencies

  struct lc_access access;
  uint8_t effect_count;
  struct lc_effect effects[LC_MAX_EFFECTS];
};

static inline bool lc_control_is_call(enum lc_control control) {
  return control == LC_CONTROL_CALL || control == LC_CONTROL_INDIRECT_CALL;
}

static inline bool lc_insn_is_call(const struct lc_insn *insn) {
  return lc_control_is_call(insn->brief.control);
}

static inline bool lc_insn_moves_data(const struct lc_insn *insn) {
  return insn->access.loads || insn->access.stores;
}
