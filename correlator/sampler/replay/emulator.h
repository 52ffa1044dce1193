// Runs the integer part of instructions, and on request the rest. What it leaves out is unknown.
#pragma once

#include "sampler/replay/flags.h"
#include "sampler/replay/vectors.h"

enum { LC_GENERAL_REGISTERS = LC_REG_VECTOR - LC_REG_GENERAL, LC_MAX_SLOTS = 64 };
enum { LC_SAMPLED_STACK_BYTES = 2048 };

// The registers that perf_event_open must sample for a replay, as a mask of perf's numbers.
uint64_t lc_sampled_registers(enum lc_arch arch);

// The memory that one call of a function uses as it would registers.
struct lc_slots {
  struct lc_stack_slot {
    uint64_t address;
    unsigned size;
  } items[LC_MAX_SLOTS];
  size_t count;
  bool has_overflowed;
};

struct lc_emulator {
  enum lc_arch arch;
  const struct lc_abi *abi;
  unsigned register_count;
  struct lc_memory_cell registers[LC_GENERAL_REGISTERS];
  struct lc_flags flags;
  struct lc_vectors vectors;
  bool ignores_vectors, has_missed_vectors; // the latter once a value was wanted from them
  const struct lc_replay_functions *functions;
  bool ignores_arrays; // an indexed load from a new address gives nothing, which saves reading it
  struct lc_memory *memory;
  uint32_t steps;
  // Of the running function:
  uint64_t bias; // from its module's addresses to the process's
  struct lc_slots *slots;
};

// Returns false if the sample lacks the registers. With no `memory` it can only give addresses.
bool lc_emulator_start(struct lc_emulator *emulator, const struct lc_replay_functions *functions,
                       const struct lc_perf_event *sample);
// Control flow is left to the caller.
void lc_emulator_execute(struct lc_emulator *emulator, struct lc_op *op);

enum { LC_MAX_ADDRESSES = 16 };
// Where in the process an instruction is about to load or store: one address, or one for each
// active lane of a gather or scatter. Returns how many, leaving out those that are not known.
size_t lc_emulator_addresses(const struct lc_emulator *emulator, const struct lc_op *op,
                             uint64_t addresses[LC_MAX_ADDRESSES]);

// The flags that a conditional branch tests, which may come from a comparison of its own.
struct lc_flags lc_emulator_condition(struct lc_emulator *emulator, const struct lc_op *branch);

// Where a jump or call goes in the process; 0 if that is not known.
uint64_t lc_emulator_target(struct lc_emulator *emulator, struct lc_op *op);
// Leaves a return address where a call does: on the stack, or in the link register.
void lc_emulator_call(struct lc_emulator *emulator, uint64_t return_address);
// Takes it from there; 0 if it is not known.
uint64_t lc_emulator_return(struct lc_emulator *emulator);
void lc_emulator_forget(struct lc_emulator *emulator, struct lc_regs regs);
// Forgets the variables of the caller whose addresses a callee is given.
void lc_emulator_forget_referenced(struct lc_emulator *emulator);
// Forgets what a function that is not replayed may change.
void lc_emulator_skip_call(struct lc_emulator *emulator);
