// The slower side uses vectors, but works on fewer elements at once.
#include "diff/causes/shapes.h"

static bool has_fewer_lanes(const struct lc_gap *gap) {
  return LC_SLOW(VECTOR_WIDTH) > 1 && lc_width_applies(gap);
}

const struct lc_cause_rule lc_cause_narrower_vectors = {
    .name = "narrower-vectors",
    .applies = has_fewer_lanes,
    .ablate = lc_width_ablate,
    .explains_too = lc_width_explains,
    .trait = LC_TRAIT_ARITHMETIC,
    .describe = lc_width_describe,
    .experiments = {{LC_RAISE(VECTOR_WIDTH, VECTOR_WIDTH), .number = LC_OTHER_WIDTH,
                     .conditions = LC_CLANG_ONLY},
                    {LC_RAISE(VECTOR_WIDTH, PREFER_BITS), .argument = "256"},
                    {LC_RAISE(VECTOR_WIDTH, PREFER_BITS), .argument = "512"},
                    {LC_LOWER(VECTOR_WIDTH, VECTOR_WIDTH), .number = LC_OTHER_WIDTH,
                     .conditions = LC_CLANG_ONLY},
                    {LC_LOWER(VECTOR_WIDTH, PREFER_BITS), .argument = "256"},
                    {LC_LOWER(VECTOR_WIDTH, PREFER_BITS), .argument = "128"}},
};
