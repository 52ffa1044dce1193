// What an architecture supplies to the decoder, and the builders of effects that all of them use.
#pragma once

#include "base/integer.h"
#include "cpu/mc/mc.h"
#include "isa/semantics.h"

enum { LC_PREFETCH_BYTES = 64 }; // a cache line

struct lc_decoder {
  const struct lc_backend *backend;
  enum lc_arch arch;
  unsigned vector_bits;
  struct lc_abi abi;
  struct lc_mc *mc; // see lc_decoder_mc
  void *state;      // the backend's own, in the arena
  struct lc_arena arena;
};

struct lc_backend {
  // Sets the decoder's `abi` and `state`.
  void (*init)(struct lc_decoder *decoder);
  bool (*brief)(struct lc_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
                struct lc_insn_brief *brief);
  // `insn` comes zeroed, but for its address and bytes.
  bool (*decode)(struct lc_decoder *decoder, size_t size, struct lc_insn *insn);
  const char *(*extension)(struct lc_decoder *decoder, const struct lc_insn *insn);
  // Returns the length, or 0 if there is no such instruction.
  size_t (*encode)(struct lc_synthetic_insn synthetic, uint8_t bytes[LC_MAX_INSN_BYTES]);
  const char *(*reg_name)(lc_reg reg, unsigned bits);
  struct lc_semantics (*semantics)(struct lc_decoder *decoder, struct lc_insn *insn);
  // NULL where replays follow no vectors.
  bool (*vector_effect)(struct lc_decoder *decoder, const struct lc_insn *insn,
                        struct lc_vector_effect *effect);
};

extern const struct lc_backend lc_x86_backend, lc_aarch64_backend;

// Made on first use, since decoding briefs and x86 instructions does without it.
struct lc_mc *lc_decoder_mc(struct lc_decoder *decoder);

static inline void lc_regs_add_range(struct lc_regs *regs, lc_reg first, unsigned count) {
  for (unsigned at = 0; at < count; at++)
    lc_regs_add(regs, (lc_reg)(first + at));
}

static inline struct lc_operand lc_register(lc_reg reg, unsigned bits) {
  return (struct lc_operand){.kind = LC_OPERAND_REGISTER, .reg = reg, .bits = (uint8_t)bits};
}

static inline struct lc_operand lc_immediate(int64_t value) {
  return (struct lc_operand){
      .kind = LC_OPERAND_IMMEDIATE, .bits = 64, .is_signed = true, .value = value};
}

static inline struct lc_operand lc_memory(unsigned bits, int64_t offset) {
  return (struct lc_operand){.kind = LC_OPERAND_MEMORY, .bits = (uint8_t)bits, .value = offset};
}

// A source of kind LC_OPERAND_NONE is one that insn.h cannot express. These then add no effect.
void lc_add_effect(struct lc_insn *insn, enum lc_effect_kind kind, struct lc_operand to,
                   struct lc_operand a, struct lc_operand b);
void lc_add_copy(struct lc_insn *insn, struct lc_operand to, struct lc_operand from);
void lc_add_compare(struct lc_insn *insn, struct lc_operand a, struct lc_operand b);

// Notes that the old contents of `reg` survive. It is the `merges` unless it is a source too, so
// call this after the sources are in.
void lc_add_merge(struct lc_insn *insn, lc_reg reg);
