// The split is greedy, as the compiler's guards are. The main loop takes all the whole iterations
// that it can, then each tail does, from the widest down, and then the straight-line remainders.
// With factors 16, 4 and 1, the 27 iterations of an entry go as 1 x 16 + 2 x 4 + 3 x 1. A main loop
// that masks its last iteration takes them all, in 2 x 16. So does one that can leave early, if
// that is how the entry ends.
#include "cost/trip_split.h"

#include "base/assert.h"

static bool masks_itself(const struct lc_entry_plan *plan) {
  return plan->remainders.count && !plan->remainders.items[0]->insns.count;
}

static bool is_cut_short(const struct lc_entry_plan *plan, uint64_t trip_count) {
  LC_EACH (loop, plan->entry_loops) {
    const struct lc_body *body = &plan->match->binary_loops[loop->loop].body;
    if (loop->is_main && body->exits > 1 && trip_count < body->counter.iterations * loop->factor)
      return true;
  }
  return false;
}

// The main loop if the entry ends by an exit in its body, and else NULL. It must if no other code
// could take what is left.
static const struct lc_entry_loop *loop_left_early(const struct lc_entry_plan *plan,
                                                   const struct lc_trip_split *split) {
  const struct lc_entry_loop *main = NULL;
  uint64_t other_samples = 0;
  LC_EACH (loop, plan->entry_loops)
    if (loop->is_main)
      main = loop;
    else
      other_samples += loop->samples;
  if (!main || plan->match->binary_loops[main->loop].body.exits < 2)
    return NULL;
  bool is_alone = plan->entry_loops.count == 1;
  bool takes_all = !plan->remainders.count && (is_alone || main->samples > other_samples);
  return split->is_cut_short || takes_all ? main : NULL;
}

// Of the loops that have not run and can: the main one, else the one with the largest factor.
static const struct lc_entry_loop *next_loop(const struct lc_entry_plan *plan, const uint64_t *runs,
                                             uint64_t left, bool rounds_up) {
  const struct lc_entry_loop *next = NULL;
  LC_EACH (loop, plan->entry_loops) {
    bool can_run = loop->factor <= left || (loop->is_main && rounds_up);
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
  split.is_cut_short = is_cut_short(plan, trip_count);
  const struct lc_entry_loop *early = loop_left_early(plan, &split);
  bool rounds_up = early || masks_itself(plan);
  uint64_t left = trip_count, done = 0;
  for (const struct lc_entry_loop *loop; (loop = next_loop(plan, split.runs, left, rounds_up));) {
    uint64_t runs = (left + (rounds_up ? loop->factor - 1 : 0)) / loop->factor;
    split.runs[loop - plan->entry_loops.items] = runs;
    left -= LC_MIN(left, runs * loop->factor);
    done += runs * loop->factor;
    if (!loop->is_main && plan->match->binary_loops[loop->loop].shape.vector_width <= 1)
      split.scalar += runs * loop->factor;
  }
  LC_ASSERT(done + left == trip_count || (rounds_up && done > trip_count));
  if (early && !plan->match->binary_loops[early->loop].shape.is_packed)
    split.skipped = (double)(done - trip_count) / early->factor;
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
