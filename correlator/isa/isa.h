// Decodes bytes into the instructions of insn.h, for any architecture.
#pragma once

#include "base/error.h"
#include "base/target.h"
#include "isa/insn.h"

// A decoder belongs to one thread.
struct lc_decoder;

enum { LC_MAX_INSN_BYTES = 15 };

// The System V calling convention.
struct lc_abi {
  lc_reg stack_pointer, frame_pointer;
  lc_reg third_argument;
  struct lc_regs call_clobbered;
};

// `vector_bits` is the length of SVE's vectors, or 0 for the shortest. It turns sizes, lanes and
// what cntd, incw or addvl add into constants. An instruction's brief does not depend on it.
LC_MUST_CHECK struct lc_error *lc_decoder_create(enum lc_arch arch, unsigned vector_bits,
                                                 struct lc_decoder **out);
void lc_decoder_destroy(struct lc_decoder *decoder);

const struct lc_abi *lc_decoder_abi(const struct lc_decoder *decoder);

// Both return false if the bytes are no instruction. A brief is several times cheaper.
bool lc_decode_brief(struct lc_decoder *decoder, const uint8_t *bytes, size_t size,
                     uint64_t address, struct lc_insn_brief *brief);
bool lc_decode(struct lc_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
               struct lc_insn *insn);

// Assembly text, for people only. Branch targets are printed as if it stood at `shown_address`.
const char *lc_insn_text(struct lc_decoder *decoder, const struct lc_insn *insn,
                         uint64_t shown_address, struct lc_arena *arena);
// The name of `bits` of a register, such as "ymm3"; a static string.
const char *lc_reg_name(enum lc_arch arch, lc_reg reg, unsigned bits);
// The extension that the instruction needs, by LLVM's feature name ("avx512f", "sve"); NULL if
// every CPU of the architecture has it.
const char *lc_insn_extension(struct lc_decoder *decoder, const struct lc_insn *insn);

// The kind of a vector instruction, for asking what a loop would cost if it had one.
struct lc_synthetic_insn {
  enum lc_operation operation; // LC_OP_CONTROL is a call
  bool is_float;
  unsigned element_bits, lanes;
  bool loads, stores; // only a move can store
};

// A typical instruction of that kind, on arbitrary registers; NULL if the architecture has none.
// Except for a move, it fills at least 128 bits.
const struct lc_insn *lc_insn_synthesize(struct lc_decoder *decoder,
                                         struct lc_synthetic_insn synthetic,
                                         struct lc_arena *arena);
