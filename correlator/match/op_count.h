// The work in a stretch of code, by where in the source it comes from. Unrolling and vectorizing
// multiply the elements that each source operation handles, so these counts betray a factor.
#pragma once

#include "match/match.h"

enum lc_work_kind { LC_DOES_LOAD, LC_DOES_STORE, LC_DOES_COMPUTE, LC_DOES_CALL };

struct lc_work {
  struct lc_location location;
  enum lc_work_kind kind;
  enum lc_operation operation;
  uint32_t elements; // 0 if some of its instructions' elements have no known size
  uint32_t bytes;    // loaded or stored
  uint32_t instructions;
  uint32_t
      per_iteration; // how often the source does it: the trips of unrolled statements around it
  bool is_packed;
};

struct lc_works {
  LC_ARRAY_FIELDS(struct lc_work);
};

// What every iteration of a loop does for its instance, counting and addressing aside.
struct lc_works lc_copy_work(const struct lc_match *match, const struct lc_copy *copy,
                             struct lc_arena *arena);
// An instruction's location, without a column where that does not tell operations apart.
struct lc_location lc_work_location(const struct lc_match *match, const struct lc_insn *insn);
const struct lc_work *lc_works_find(const struct lc_works *works, struct lc_location location,
                                    enum lc_work_kind kind, enum lc_operation operation);

// The size of the elements that a step of the loop loads or stores; 0 if unknown.
uint32_t lc_copy_element_bytes(const struct lc_match *match, const struct lc_copy *copy,
                               const struct lc_step *step);
// The most lanes that the loop's arithmetic works on: 1 if it is scalar, 0 if unknown.
uint32_t lc_copy_lanes(const struct lc_match *match, const struct lc_copy *copy);

static inline bool lc_step_moves(const struct lc_step *step) {
  return step->address.base && !step->address.on_stack && !step->insn->access.prefetches &&
         (step->address.motion != LC_MOTION_CONSTANT || step->address.advance);
}
