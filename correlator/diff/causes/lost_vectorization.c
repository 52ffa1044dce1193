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
    .experiments = {{LC_RAISE(VECTOR_WIDTH, NO_ERRNO), .conditions = LC_IF_MATH},
                    {LC_RAISE(VECTOR_WIDTH, VECTOR_WIDTH), .number = LC_OTHER_WIDTH,
                     .conditions = LC_CLANG_ONLY | LC_CHANGES_RESULTS},
                    {LC_RAISE(VECTOR_WIDTH, BOLDER_VECTORIZER), .conditions = LC_GCC_ONLY},
                    {LC_RAISE(VECTOR_WIDTH, NO_TRAPS), .conditions = LC_GCC_ONLY},
                    {LC_LOWER(VECTOR_WIDTH, NO_VECTORIZERS)},
                    {LC_LOWER(VECTOR_WIDTH, NO_EARLY_EXIT_VECTORIZER),
                     .conditions = LC_CLANG_ONLY}},
};
