// A trace is a run of instructions in the order that they execute, with what is known of their
// addresses: one path through a loop's body, or a stretch of straight-line code. It is all that the
// model sees of a function.
#pragma once

#include "base/array.h"
#include "isa/insn.h"

// How an address moves from one iteration of the binary loop to the next.
enum lc_evolution {
  LC_EVOLUTION_UNKNOWN,
  LC_EVOLUTION_CONSTANT, // by `advance` bytes, which may be 0 or negative
  LC_EVOLUTION_VARIABLE, // by an amount that is fixed while the loop runs
  LC_EVOLUTION_INDIRECT, // it depends on a value that the loop loads
};

struct lc_address {
  // In one iteration, accesses with the same base lie exactly their offsets apart. Nothing is known
  // about accesses with different bases. Bases count from 1; 0 is for an instruction with no
  // access.
  uint32_t base;
  // Accesses to one array share a stream, even where their distance is not a constant, as with
  // a[index[i]] and a[index[i + 1]]. Streams count from 1.
  uint32_t stream;
  int64_t offset, advance;
  enum lc_evolution evolution;
  bool on_stack; // a slot of the function's frame, at a fixed place
  // Whether a profile or a what-if says how many of its runs are at no multiple of its size.
  bool has_alignment;
  uint8_t misaligned_percent;
};

// The bytes that a string operation works on. A `max` of 0 is no limit.
struct lc_length {
  uint32_t min, max;
};

// Where a callee's instruction was written. Lines count from that of the function around it.
struct lc_callee_place {
  uint32_t line;
  uint16_t column;
  bool is_known;
};

struct lc_trace_insn {
  const struct lc_insn *insn;
  struct lc_address address;
  bool jumps;         // control does not go on to the next instruction in memory
  bool controls_loop; // a branch that can leave the loop, its compare, or a step of its counter
  uint8_t depth;      // the calls that lead to it, where callees were spliced in
  bool is_slp;        // a callee's instruction, which SLP vectorization packed
  bool is_in_library; // its address is another module's, and `miss_rate` is never a guess
  float miss_rate;    // of a callee's branch that chooses between paths; 0.5 for a coin
  const char *callee; // of a call, if known
  struct lc_length length;
  struct lc_callee_place place;
};

struct lc_trace {
  LC_ARRAY_FIELDS(struct lc_trace_insn);
};

// Whether the instruction at `at` is a call, and its callee's code follows.
static inline bool lc_trace_enters_callee(const struct lc_trace *trace, size_t at) {
  return at + 1 < trace->count && trace->items[at + 1].depth > trace->items[at].depth;
}
