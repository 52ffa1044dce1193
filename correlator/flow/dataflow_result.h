// What data flow knows of a function. dataflow.c and execute.c fill it in together.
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
  // For each instruction: its repeat count, or the third argument if it may call; else NULL.
  struct lc_value **counts;
  struct lc_value **tests;      // for each block: the flags that its branch reads, or NULL
  struct lc_value_set *carried; // for each loop: what it changes from one iteration to the next
  struct lc_value **at_header; // for each loop, what each of the LC_REG_COUNT registers holds there
};
