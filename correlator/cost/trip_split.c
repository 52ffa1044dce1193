// The split is greedy, as the compiler's guards are. The main loop takes all the whole iterations
// that it can, then each tail does, from the widest down, and then the straight-line remainders.
// With factors 16, 4 and 1, the 27 iterations of an entry go as 1 x 16 + 2 x 4 + 3 x 1. A main loop
// that masks its last iteration takes them all, in 2 x 16.
#include "cost/trip_split.h"

#include "base/assert.h"

static bool masks_itself(const struct lc_entry_plan *plan) {
  return plan->remainders.count && !plan->remainders.items[0]->insns.count;
}

// Of the loops that have not run and can: the main one, else the one with the largest factor.
static const struct lc_entry_loop *next_loop(const struct lc_entry_plan *plan, const uint64_t *runs,
                                             uint64_t left) {
  const struct lc_entry_loop *next = NULL;
  LC_EACH (loop, plan->entry_loops) {
    bool can_run = loop->factor <= left || (loop->is_main && masks_itself(plan));
    bool is_better = !next || loop->is_main || (!next->is_main && loop->factor > next->factor);
    if (left && !runs[loop - plan->entry_loops.items] && can_run && is_better)
      next = loop;
  }
  return next;
}

// GCC's unroller peels whole vectors off a vector loop.
static uint64_t grain_of(const struct lc_entry_plan *plan, const struct lc_remainder *remainder) {
  uint32_t width = plan->match->binary_loops[remainder->loop].shape.vector_width;
  bool peels_vectors =
      width && remainder->role == LC_ROLE_PEEL && remainder->max_iterations % width == 0;
  return peels_vectors ? width : 1;
}

struct lc_trip_split lc_entry_plan_split(const struct lc_entry_plan *plan, uint64_t trip_count,
                                         struct lc_arena *arena) {
  struct lc_trip_split split = {.runs = LC_NEW(arena, uint64_t, plan->entry_loops.count),
                                .taken = LC_NEW(arena, uint64_t, plan->remainders.count)};
  uint64_t left = trip_count, done = 0;
  for (const struct lc_entry_loop *loop; (loop = next_loop(plan, split.runs, left));) {
    uint64_t runs = (left + (masks_itself(plan) ? loop->factor - 1 : 0)) / loop->factor;
    split.runs[loop - plan->entry_loops.items] = runs;
    left -= LC_MIN(left, runs * loop->factor);
    done += runs * loop->factor;
    if (!loop->is_main && plan->match->binary_loops[loop->loop].shape.vector_width <= 1)
      split.scalar += runs * loop->factor;
  }
  LC_ASSERT(done + left == trip_count || (masks_itself(plan) && done > trip_count));
  split.left = left;
  for (size_t at = 0; at < plan->remainders.count; at++) {
    const struct lc_remainder *remainder = plan->remainders.items[at];
    uint64_t grain = grain_of(plan, remainder);
    split.taken[at] = LC_MIN(left, remainder->max_iterations) / grain * grain;
    left -= split.taken[at];
    if (grain == 1 && !remainder->is_masked)
      split.scalar += split.taken[at];
  }
  return split;
}
