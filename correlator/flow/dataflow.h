// Data flow: one symbolic run through a function, which gives every address and every branch's test
// as a value.
#pragma once

#include "flow/frame.h"
#include "flow/value.h"

struct lc_dataflow {
  const struct lc_code *code;
  struct lc_frame frame;
  struct lc_values values;
  struct lc_value **addresses; // for each instruction: of its access, or NULL
  struct lc_value **results; // for each instruction: its last effect on a register or slot, or NULL
  struct lc_value **targets; // for each instruction: where it calls or jumps indirectly, or NULL
  struct lc_value **tests;   // for each block: the flags that its branch reads, or NULL
  struct lc_value_set *carried; // for each loop: what it changes from one iteration to the next
};

struct lc_dataflow *lc_dataflow_evaluate(const struct lc_code *code, struct lc_arena *arena);
// The same with a frame of the caller's choice.
struct lc_dataflow *lc_dataflow_evaluate_in(const struct lc_code *code, struct lc_frame frame,
                                            struct lc_arena *arena);
