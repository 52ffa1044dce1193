// Counts a loop's operations by their position in the source. Unrolling and vectorizing multiply
// the elements that each source operation handles, so these counts show the factor.
#pragma once

#include "match/result.h"

enum lc_op_count_kind { LC_DOES_LOAD, LC_DOES_STORE, LC_DOES_COMPUTE, LC_DOES_CALL };

struct lc_op_count {
  struct lc_location location;
  enum lc_op_count_kind kind;
  enum lc_operation operation;
  uint32_t elements; // 0 if some of its instructions' elements have no known size
  uint32_t bytes;    // loaded or stored
  uint32_t instructions;
  // How often one source iteration does it: more than once in a fully unrolled inner loop.
  uint32_t per_iteration;
  bool is_packed;
};

struct lc_op_counts {
  LC_ARRAY_FIELDS(struct lc_op_count);
};

// What every iteration of a loop does for its instance, counting and addressing aside.
struct lc_op_counts lc_binary_loop_op_count(const struct lc_match *match,
                                            const struct lc_binary_loop *binary_loop,
                                            struct lc_arena *arena);
// An instruction's location, without a column where that does not tell operations apart.
struct lc_location lc_op_count_location(const struct lc_match *match, const struct lc_insn *insn);
const struct lc_op_count *lc_op_counts_find(const struct lc_op_counts *ops,
                                            struct lc_location location, enum lc_op_count_kind kind,
                                            enum lc_operation operation);

// How often one source iteration runs the instruction. 0 unless it is from the loop's statement, or
// from loops within that which are collapsed with it or whose trip counts are known.
uint32_t lc_binary_loop_times_per_iteration(const struct lc_match *match,
                                            const struct lc_binary_loop *binary_loop,
                                            const struct lc_insn *insn);

// The size of the elements that an instruction of the loop loads or stores; 0 if unknown.
uint32_t lc_binary_loop_element_bytes(const struct lc_match *match,
                                      const struct lc_binary_loop *binary_loop,
                                      const struct lc_trace_insn *traced);
// The most lanes that the loop's arithmetic works on: 1 if it is scalar, 0 if unknown.
uint32_t lc_binary_loop_lanes(const struct lc_match *match,
                              const struct lc_binary_loop *binary_loop);

// Whether it loads or stores outside the stack, at an address that may change between iterations.
static inline bool lc_access_advances(const struct lc_trace_insn *traced) {
  return traced->address.base && !traced->address.on_stack && !traced->insn->access.prefetches &&
         (traced->address.evolution != LC_EVOLUTION_CONSTANT || traced->address.advance);
}
