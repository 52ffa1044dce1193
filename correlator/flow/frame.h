// The stack frame, as a list of slots. Compilers keep counters and pointers there when registers
// run out, and always at -O0, so data flow follows slots just as it follows registers.
#pragma once

#include "flow/code.h"

struct lc_slot {
  uint32_t anchor; // slots with one anchor lie their offsets apart; realigning the stack adds one
  int64_t offset;
  uint16_t bytes;
  bool escapes; // the function takes its address, or one below it, so a call may change it
};

struct lc_frame {
  LC_ARRAY(struct lc_slot) slots; // by anchor, then offset
  uint32_t *slot_of;              // for each instruction: the slot it accesses, or LC_NO_INDEX
};

// How many bytes above an address that the function takes a callee may change. The address
// probably names a small struct, but could name one of any size.
enum lc_escape { LC_ESCAPE_SMALL_STRUCT = 32, LC_ESCAPE_ALL_ABOVE = INT32_MAX };

struct lc_frame lc_frame_find(const struct lc_code *code, enum lc_escape escape,
                              struct lc_arena *arena);
// The slot at `distance` bytes above another. LC_NO_INDEX if there is none, or `slot` is that.
uint32_t lc_frame_slot_above(const struct lc_frame *frame, uint32_t slot, int64_t distance);
