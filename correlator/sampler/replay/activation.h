// Lets a replay start in a caller, without running the rest of the calls below it.
#pragma once

#include "profile/unwind.h"
#include "sampler/replay/emulator.h"

// The sampled call, or one of its callers.
struct lc_activation {
  uint64_t address, bias; // where it goes on, in its module
  uint64_t stack_pointer; // 0 if it is not known
  bool is_sampled;
  uint16_t saved_at[LC_UNWOUND_REGISTERS]; // as in struct lc_unwind_frame
};

// A return address may be that of the next block.
static inline uint32_t lc_activation_block(const struct lc_activation *call,
                                           const struct lc_replay_function *function) {
  return lc_replay_function_block_at(function, call->address - !call->is_sampled);
}

// The registers that a call may return something in, and the flags. Any other that is read after it
// is one that the callee keeps. The ABI would not do here, as GCC uses all that a known callee
// leaves alone.
struct lc_regs lc_call_results(enum lc_arch arch);

// Gives an emulator that has just started the registers of that call. False if they are not known.
bool lc_activation_restore(const struct lc_activation *call, struct lc_emulator *emulator);
