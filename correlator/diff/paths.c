#include "diff/paths.h"

#include "cost/path_summary.h"

#include <math.h>

// Of equally like paths, the one that keeps to the ratio of the means.
static double counterpart_cycles(const struct lc_path_summary *path,
                                 const struct lc_cost_summary *own,
                                 const struct lc_cost_summary *other) {
  double best_score = -INFINITY, extra_cycles = 0;
  LC_EACH (candidate, other->paths) {
    double mismatch =
        (1 + candidate->extra_cycles / other->cycles) / (1 + path->extra_cycles / own->cycles);
    double score = lc_path_likeness(path, candidate) - 0.02 * fmin(1, fabs(log(mismatch)));
    if (score > best_score) {
      best_score = score;
      extra_cycles = candidate->extra_cycles;
    }
  }
  return extra_cycles;
}

struct lc_path_pairs lc_pair_paths(const struct lc_cost_summary *base,
                                   const struct lc_cost_summary *new, struct lc_arena *arena) {
  const struct lc_cost_summary *sides[] = {base, new};
  struct lc_path_pairs pairs = {.ratios = {new->cycles / base->cycles, new->cycles / base->cycles}};
  LC_EACH_SIDE (side)
    LC_EACH (path, sides[side]->paths) {
      enum lc_side other = lc_side_other(side);
      struct lc_path_pair pair;
      pair.extra_cycles[side] = path->extra_cycles;
      pair.extra_cycles[other] = counterpart_cycles(path, sides[side], sides[other]);
      LC_PUSH(arena, &pairs, pair);
      double ratio = (new->cycles + pair.extra_cycles[LC_SIDE_NEW]) /
                     (base->cycles + pair.extra_cycles[LC_SIDE_BASE]);
      pairs.ratios =
          (struct lc_interval){fmin(pairs.ratios.low, ratio), fmax(pairs.ratios.high, ratio)};
    }
  return pairs;
}
