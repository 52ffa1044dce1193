// A loop's own instructions, children excluded, with the memory streams that they walk.
#pragma once

#include "flow/induction.h"

struct lc_stream {
  struct lc_change change; // of its address
  struct lc_value *start;  // the address of its first access, in the first iteration
  struct lc_value *key;    // what its accesses' addresses have in common
  int64_t offset;
  bool on_stack;
};

struct lc_body {
  uint32_t loop;
  struct lc_counter counter;
  struct lc_trace trace;              // all its blocks, in their order
  LC_ARRAY(struct lc_stream) streams; // an address's `stream` counts these from 1
  uint32_t exits;
};

struct lc_body lc_body_of(struct lc_dataflow *flow, uint32_t loop, struct lc_arena *arena);

// The given instructions as straight-line code. `flow` may be NULL, and leave addresses unknown.
struct lc_trace lc_trace_of(const struct lc_code *code, struct lc_dataflow *flow,
                            struct lc_indices insns, struct lc_arena *arena);
// Sets `jumps` by which instruction follows which. The last instruction of a loop goes on to the
// first.
void lc_trace_link(struct lc_trace *trace, bool repeats);
