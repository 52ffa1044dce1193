// What one instruction does to the symbolic state. Only evaluate.c uses this.
#pragma once

#include "flow/dataflow.h"

struct lc_executor {
  struct lc_dataflow *flow;
  struct lc_value **state; // the registers by their numbers, then the frame's slots
  bool follows_slots;
  int64_t calls; // so far; each may have changed any memory
};

// Flags the variables that an instruction may change.
void lc_executor_mark_written(const struct lc_executor *machine, uint32_t insn, bool *written);
// Updates the state, and records the instruction's address, result, target and test in the data
// flow.
void lc_executor_step(struct lc_executor *machine, uint32_t insn);
