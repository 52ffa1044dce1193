// The slower side moves data between lanes, or between vector and general registers.
#include "diff/causes/rule.h"

const struct lc_cause_rule lc_cause_shuffle_overhead = {
    .name = "shuffle-overhead",
    .removes = {.marks = LC_MARK(SHUFFLES)},
    .explains = LC_CAUSE_BIT(DEPENDENCY_CHAIN),
    .trait = LC_TRAIT_SHUFFLES,
    .noun = "shuffles, inserts and extracts",
    .experiments =
        {{LC_LOWER(SHUFFLES, NO_VECTORIZE), .conditions = LC_CLANG_ONLY | LC_IF_VECTORIZED},
         {LC_LOWER(SHUFFLES, NO_SLP_VECTORIZER)},
         {LC_LOWER(SHUFFLES, NO_LOOP_VECTORIZER), .conditions = LC_GCC_ONLY | LC_IF_VECTORIZED},
         {LC_LOWER(SHUFFLES, PREFER_BITS), .argument = "128"},
         {LC_RAISE(SHUFFLES, VECTOR_WIDTH), .number = LC_OTHER_WIDTH, .conditions = LC_CLANG_ONLY}},
};
