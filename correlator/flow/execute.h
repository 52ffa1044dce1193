// What one instruction does to the symbolic state. Only dataflow.c uses this.
#pragma once

#include "flow/dataflow_result.h"

struct lc_executor {
  struct lc_dataflow *flow;
  struct lc_values *values; // the flow's
  struct lc_value **state;  // the registers by their numbers, then the frame's slots
  struct lc_regs clobbered; // by a call, of the registers that matter to the function
  bool follows_slots;
  int64_t calls; // so far; each may have changed any memory

  // The instruction that is being executed.
  const struct lc_insn *insn;
  uint32_t index;
};

// Flags the variables that an instruction may change.
void lc_executor_mark_written(const struct lc_executor *exec, uint32_t insn, bool *written);
// Updates the state, and stores the instruction's address, result, target and test in the flow.
void lc_executor_run(struct lc_executor *exec, uint32_t at);
