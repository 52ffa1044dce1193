// A linear sweep over a function's bytes. It keeps only what control flow depends on: where
// instructions start, and those that transfer control. That is small enough to keep for a whole
// module, so the loop index decodes each function once.
//
// An offset counts bytes through the function's parts, laid end to end in the order of their
// addresses. One part, such as the hot or the cold one, is a span.
#pragma once

#include "base/bits.h"
#include "flow/cfg.h"

// What stands after an instruction, padding aside.
enum lc_after_call {
  LC_AFTER_CALL_OWN,   // code that no branch goes to
  LC_AFTER_CALL_LABEL, // a branch's target
  LC_AFTER_CALL_NONE,  // the end of the part or a landing pad, which nothing falls into
};

struct lc_transfer {
  uint64_t target; // as in its brief, or the GOT slot of a call through a register
  uint32_t offset;
  uint32_t pad;     // the offset of a call's landing pad, or LC_NO_INDEX
  uint32_t callee;  // the function whose entry `target` is, or LC_NO_INDEX
  uint16_t padding; // the bytes of no-ops that follow it
  uint8_t length;
  enum lc_control control : 4;
  enum lc_after_call after_call : 4; // of a call
};

struct lc_code_span {
  uint64_t address;
  uint32_t start, end;
  const uint8_t *bytes;
};

struct lc_sweep {
  const struct lc_image *image;
  const struct lc_function *function;
  LC_ARRAY(struct lc_code_span) spans;
  uint32_t size;
  struct lc_bits starts; // of instructions
  struct lc_bits labels; // branch targets, landing pads, and both ends of undecodable bytes
  LC_ARRAY(struct lc_transfer) transfers;
};

struct lc_sweep lc_sweep_function(const struct lc_image *image, uint32_t function,
                                  struct lc_decoder *decoder, struct lc_arena *arena);

// NULL if the address is outside the function.
const struct lc_code_span *lc_sweep_span_at(const struct lc_sweep *sweep, uint64_t address);
// The offset must be within the function.
const struct lc_code_span *lc_sweep_span_of(const struct lc_sweep *sweep, uint32_t offset);
// The instruction that starts exactly there, or LC_NO_INDEX.
uint32_t lc_sweep_instruction_at(const struct lc_sweep *sweep, uint64_t address);

// The instruction at which execution goes on.
struct lc_arrival {
  const struct lc_code_span *span; // NULL if it leaves the function
  uint32_t offset;                 // LC_NO_INDEX if no instruction is left in the span
  bool skips_bytes;                // undecodable ones, to get there
};

// After a jump to `address`.
struct lc_arrival lc_sweep_arrive(const struct lc_sweep *sweep, uint64_t address);
// After falling through to `offset`.
struct lc_arrival lc_sweep_resume(const struct lc_sweep *sweep, const struct lc_code_span *span,
                                  uint32_t offset);

static inline uint64_t lc_code_span_address(const struct lc_code_span *span, uint32_t offset) {
  return span->address + (offset - span->start);
}

static inline bool lc_control_is_direct_jump(enum lc_control control) {
  return control == LC_CONTROL_JUMP || control == LC_CONTROL_BRANCH;
}

static inline bool lc_control_falls_through(enum lc_control control) {
  return control == LC_CONTROL_NEXT || control == LC_CONTROL_BRANCH || lc_control_is_call(control);
}
