// The condition flags in a replay.
#pragma once

#include "sampler/replay/function.h"

struct lc_flags {
  uint32_t bits, known; // of LC_FLAG_CARRY and the rest
  bool is_from_vectors, has_gap;
  int64_t gap; // between the two sides of the comparison
  uint32_t stamp;
};

// As an effect of `op` leaves them, if it makes `result` of `a` and `b`.
struct lc_flags lc_flags_of(const struct lc_op *op, const struct lc_effect *effect, uint64_t a,
                            uint64_t b, uint64_t result);

enum lc_branch_direction { LC_NOT_TAKEN, LC_TAKEN, LC_UNDECIDED };
// Whether the condition of a branch, a select or a conditional comparison holds.
enum lc_branch_direction lc_flags_decide(struct lc_flags flags, const struct lc_op *op);
