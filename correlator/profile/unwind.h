// Finds the callers of a sample, from its registers, its copy of the stack and its call chain.
#pragma once

#include "profile/perf_event.h"
#include "profile/types.h"

// The call frame information of a module: its .eh_frame.
struct lc_cfi;

// If the module has changed or has no .eh_frame, the result unwinds nothing.
struct lc_cfi *lc_cfi_open(const struct lc_profile_module *module, struct lc_arena *arena);
void lc_cfi_close(struct lc_cfi *cfi);

enum { LC_UNWOUND_REGISTERS = 32 };

// A register that is not known is 0.
struct lc_unwind_frame {
  uint64_t address; // in the process
  uint64_t stack_pointer, frame_pointer, link_register;
  struct lc_cursor chain; // the return addresses that this frame pointer leads to
  struct lc_bytes stack;
  uint64_t stack_start; // the address of those bytes
  // For each general register, by its number in the encoding: 1 + where in `stack` a callee has
  // saved it, which may be beyond its end; or 0 if it is as in the sample.
  uint16_t saved_at[LC_UNWOUND_REGISTERS];
};

struct lc_unwind_frame lc_unwind_start(const struct lc_cfi *cfi,
                                       const struct lc_perf_event *sample);
// Turns the frame, which is at `address` of the module, into its caller's, whose address is the
// return address, or 0 if that cannot be known.
void lc_unwind_step(struct lc_unwind_frame *frame, struct lc_cfi *cfi, uint64_t address);
