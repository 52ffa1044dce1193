// Two builds side by side: their source loops in pairs, with the modelled cost of each side.
#pragma once

#include "analysis/result.h"

enum lc_verdict { LC_VERDICT_SLOWER, LC_VERDICT_UNKNOWN, LC_VERDICT_FASTER, LC_VERDICT_SAME };

struct lc_pair {
  // One is NULL if the other build has no such instance.
  const struct lc_source_loop_result *base, *new;
  double ratio; // of cycles per source iteration, new / base; NaN if unknown
  enum lc_verdict verdict;
  const char *doubt;         // why the verdict is unknown, or NULL
  struct lc_strings changes; // in the loop's shape: "factor 1 -> 25"
};

// Worst first.
struct lc_diff {
  const struct lc_result *base, *new;
  LC_ARRAY(struct lc_pair) pairs;
};

struct lc_diff lc_diff_results(const struct lc_result *base, const struct lc_result *new,
                               struct lc_arena *arena);

const char *lc_verdict_name(enum lc_verdict verdict);

static inline const struct lc_source_loop_result *lc_pair_either(const struct lc_pair *pair) {
  return pair->new ? pair->new : pair->base;
}

// pairing.c: fills in `base` and `new` of each pair.
void lc_diff_pair_instances(struct lc_diff *diff, struct lc_arena *arena);
