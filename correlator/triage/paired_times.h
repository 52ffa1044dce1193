// The times of two variants that ran in the same rounds, loop by loop. A leaf is a function of the
// module that has no loop.
#pragma once

#include "base/side.h"
#include "diff/function_pairing.h"
#include "experiment/variant.h"

// Loops whose time cannot be told apart, such as those of an interchanged nest, on both sides.
struct lc_time_group {
  struct lc_time_group *leader;   // of a union-find forest; in the end, the root
  struct lc_time_group *parent;   // or NULL
  double *seconds[LC_SIDE_COUNT]; // for each round; NULL if it has no samples
  double nest_seconds;            // of the base, with the loops inside it
  double called;                  // of the base, in functions that it calls on both sides
  double *leaf_losses;      // for each round, by the new build in the leaves among those; or NULL
  bool owns_leaves;         // it alone calls those
  double lost, lost_inside; // by the new build: in it, and in the loops directly inside it
};

struct lc_paired_times {
  const struct lc_variant *variants[LC_SIDE_COUNT];
  size_t rounds;
  struct lc_time_group *groups[LC_SIDE_COUNT]; // for each node
  double *outside[LC_SIDE_COUNT];              // seconds in no loop, for each round
  struct lc_overheads losses;                  // of those seconds, per run
  struct lc_function_matches functions;
  struct lc_time_group *function_groups; // for each of those
};

void lc_paired_times_init(struct lc_paired_times *times, const struct lc_variant *base,
                          const struct lc_variant *new, struct lc_arena *arena);
