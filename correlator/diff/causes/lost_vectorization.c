// The slower side is scalar, where the other uses vectors or a library routine.
#include "diff/causes/shapes.h"

static bool is_scalar(const struct lc_gap *gap) {
  return LC_SLOW(VECTOR_WIDTH) == 1 && lc_width_applies(gap);
}

const struct lc_cause_rule lc_cause_lost_vectorization = {
    .name = "lost-vectorization",
    .applies = is_scalar,
    .ablate = lc_width_ablate,
    .explains_too = lc_width_explains,
    .trait = LC_TRAIT_ARITHMETIC,
    .describe = lc_width_describe,
};
