// The slower side moves data between lanes, or between vector and general registers.
#include "diff/causes/rule.h"

static bool shuffles_more(const struct lc_gap *gap) {
  return LC_HAS_MORE(SHUFFLES);
}

static const struct lc_experiment_rule experiments[] = {
    {LC_LOWER(SHUFFLES), .request = LC_REQUEST_NO_VECTORIZE,
     .conditions = LC_CLANG_ONLY | LC_IF_VECTORIZED},
    {LC_LOWER(SHUFFLES), .request = LC_REQUEST_NO_SLP_VECTORIZER},
    {LC_LOWER(SHUFFLES), .request = LC_REQUEST_NO_LOOP_VECTORIZER,
     .conditions = LC_GCC_ONLY | LC_IF_VECTORIZED},
    {LC_LOWER(SHUFFLES), .request = LC_REQUEST_PREFER_BITS, .argument = "128"},
    {LC_RAISE(SHUFFLES), .request = LC_REQUEST_VECTOR_WIDTH, .number = LC_OTHER_WIDTH,
     .conditions = LC_CLANG_ONLY},
    {0},
};

const struct lc_cause_rule lc_cause_shuffle_overhead = {
    .name = "shuffle-overhead",
    .applies = shuffles_more,
    .removes = {.marks = LC_MARK(SHUFFLES)},
    .explains = LC_CAUSE_BIT(DEPENDENCY_CHAIN),
    .trait = LC_TRAIT_SHUFFLES,
    .noun = "shuffles, inserts and extracts",
    .experiments = experiments,
};
