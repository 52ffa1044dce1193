// What it takes to run an instruction, beyond what the analyses need of insn.h. Only replays ask.
#pragma once

#include "isa/isa.h"

// They lie where x86 has them. The carry is x86's too: a subtraction sets it if it borrows, which
// is the opposite of AArch64's C.
enum {
  LC_FLAG_CARRY = 1,
  LC_FLAG_PARITY = 4,
  LC_FLAG_ZERO = 0x40,
  LC_FLAG_SIGN = 0x80,
  LC_FLAG_OVERFLOW = 0x800,
};

enum { LC_VECTOR_BYTES = 64 };

// Each lane of the result comes from the same lane of the operands, unless it says otherwise.
enum lc_vector_kind {
  LC_VECTOR_SHUFFLE, // each byte is one of `a` or `b`, as `sources` says
  LC_VECTOR_PERMUTE, // the lane of `a`, followed by `b`, whose number is in `c`
  LC_VECTOR_RESIZE,  // `b`, whose lanes have `source_bytes`
  LC_VECTOR_GATHER,  // or scatter; the lanes of the access's index have `source_bytes`
  LC_VECTOR_ADD,
  LC_VECTOR_SUB,
  LC_VECTOR_MUL,
  LC_VECTOR_MUL_LOW_HALVES,
  LC_VECTOR_LOGIC, // each bit is bit 4c + 2a + b of `truth_table`
  LC_VECTOR_SHIFT_LEFT,
  LC_VECTOR_SHIFT_RIGHT,
  LC_VECTOR_MIN,
  LC_VECTOR_MAX,
  LC_VECTOR_COMPARE,   // all ones if `truth_table` has bit 0 for a < b, 1 for a == b or 2 for a > b
  LC_VECTOR_SIGN_BITS, // a bit for each lane of `b`, whose lanes have `source_bytes`
  // Sets the zero flag if the logic in the low half of `truth_table` gives zeros, and the carry if
  // that in the high half does. If it is signed, only the sign bits count.
  LC_VECTOR_TEST,
  // The rest are on floats.
  LC_VECTOR_FLOAT_ADD,
  LC_VECTOR_FLOAT_SUB,
  LC_VECTOR_FLOAT_MUL,
  LC_VECTOR_FLOAT_DIV,
  LC_VECTOR_FLOAT_MUL_ADD, // a * b + c
  LC_VECTOR_FLOAT_MIN,
  LC_VECTOR_FLOAT_MAX,
  LC_VECTOR_FLOAT_COMPARE, // as that of integers, with bit 3 for unordered operands
  LC_VECTOR_FLOAT_ORDER,   // sets the flags, as a comparison of unsigned integers would
  LC_VECTOR_FLOAT_SQRT,    // of `b`, as are the following
  LC_VECTOR_FLOAT_ROUND,
  LC_VECTOR_FLOAT_RESIZE, // these three from lanes of `source_bytes`
  LC_VECTOR_FLOAT_FROM_INTEGER,
  LC_VECTOR_FLOAT_TO_INTEGER,
};

// By the numbers that x86 gives them.
enum lc_rounding { LC_ROUND_TO_EVEN, LC_ROUND_DOWN, LC_ROUND_UP, LC_ROUND_TO_ZERO };

// Zeros follow its `bytes`, unless they repeat. An immediate fills every lane.
struct lc_vector_operand {
  enum lc_operand_kind kind;
  lc_reg reg;
  uint8_t bytes;
  bool repeats;
  int16_t value;
};

// In `sources`, the bytes of `b` follow those of `a`, and then comes a zero.
enum { LC_ZERO_BYTE = 2 * LC_VECTOR_BYTES };

// Arithmetic on vectors: enough to follow indices, and the conditions of branches.
struct lc_vector_effect {
  enum lc_vector_kind kind;
  struct lc_vector_operand to, a, b, c;
  // If there is a mask, the active lanes are those that are negative in it, or that have their bit
  // in a mask register. The others come from `otherwise`.
  struct lc_vector_operand mask, otherwise;
  struct lc_vector_operand
      upper; // if there is one, only the first lane is computed, and it has the rest
  uint8_t lane_bytes, source_bytes;
  bool is_signed;
  uint8_t truth_table;
  bool negates_product, negates_addend;
  enum lc_rounding rounding;
  uint8_t sources[LC_VECTOR_BYTES];
};

enum lc_right_shift { LC_SHIFT_NONE, LC_SHIFT_LOGICAL, LC_SHIFT_ARITHMETIC, LC_SHIFT_ROTATE };

// What happens to the `b` of each effect before it is used, in this order.
struct lc_operand_change {
  enum lc_right_shift shift;
  uint8_t amount;
  bool inverts, increments;
};

// All zeros where the effects say it all.
struct lc_semantics {
  uint16_t tested_flag;     // where its condition is on the sign, the overflow or the parity alone
  uint16_t flags_otherwise; // of a conditional comparison whose condition fails
  bool is_conditional_compare;
  bool inverts_carry; // as AArch64's additions and logic do
  bool stops_at_zero; // a saturating subtraction
  // Of SVE's whilelo and whilelt, which compare a, a + 1, ... with b in so many lanes.
  uint16_t while_lanes;
  struct lc_operand_change change;
  // It takes a value out of the vectors: to the flags, a general register, an address, or as
  // integers to the stack.
  bool leaves_vectors;
};

// Also completes `insn`: it gains the effects that are right only together with the result.
struct lc_semantics lc_insn_semantics(struct lc_decoder *decoder, struct lc_insn *insn);
// NULL if it has none. This takes longer than all the rest of its decoding.
const struct lc_vector_effect *lc_insn_vector_effect(struct lc_decoder *decoder,
                                                     const struct lc_insn *insn,
                                                     struct lc_arena *arena);
