// The work in a stretch of code, by where in the source it comes from. Unrolling and vectorizing
// multiply the elements that each source operation handles, so these counts betray a factor.
#pragma once

#include "match/match.h"

enum lc_op_count_kind { LC_DOES_LOAD, LC_DOES_STORE, LC_DOES_COMPUTE, LC_DOES_CALL };

struct lc_op_count {
  struct lc_location location;
  enum lc_op_count_kind kind;
  enum lc_operation operation;
  uint32_t elements; // 0 if some of its instructions' elements have no known size
  uint32_t bytes;    // loaded or stored
  uint32_t instructions;
  uint32_t
      per_iteration; // how often the source does it: the trips of unrolled statements around it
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
const struct lc_op_count *lc_op_counts_find(const struct lc_op_counts *works,
                                            struct lc_location location, enum lc_op_count_kind kind,
                                            enum lc_operation operation);

// The size of the elements that a step of the loop loads or stores; 0 if unknown.
uint32_t lc_binary_loop_element_bytes(const struct lc_match *match,
                                      const struct lc_binary_loop *binary_loop,
                                      const struct lc_trace_insn *traced);
// The most lanes that the loop's arithmetic works on: 1 if it is scalar, 0 if unknown.
uint32_t lc_binary_loop_lanes(const struct lc_match *match,
                              const struct lc_binary_loop *binary_loop);

static inline bool lc_trace_insn_moves(const struct lc_trace_insn *traced) {
  return traced->address.base && !traced->address.on_stack && !traced->insn->access.prefetches &&
         (traced->address.evolution != LC_EVOLUTION_CONSTANT || traced->address.advance);
}
