// The unit in which two builds' times are compared.
#pragma once

#include "base/side.h"

#include <stdbool.h>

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
