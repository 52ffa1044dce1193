// The slower side loads what a recent store holds only part of, and waits for it to reach the
// cache.
#include "diff/causes/rule.h"

const struct lc_cause_rule lc_cause_store_forwarding = {
    .name = "store-forwarding",
    .removes = {.marks = LC_MARK(BLOCKED_LOADS)},
    .explains = LC_WIDTH_CAUSES | LC_CORE_SYMPTOMS | LC_DATA_MOVES,
    .trait = LC_TRAIT_BLOCKED_LOADS,
    .noun = "loads that a recent store holds only part of",
    .experiments = {{LC_LOWER(BLOCKED_LOADS, NO_VECTORIZE),
                     .conditions = LC_CLANG_ONLY | LC_IF_VECTORIZED},
                    {LC_LOWER(BLOCKED_LOADS, NO_SLP_VECTORIZER),
                     .conditions = LC_IF_NOT_VECTORIZED},
                    {LC_LOWER(BLOCKED_LOADS, NO_VECTORIZERS)},
                    {LC_RAISE(BLOCKED_LOADS, BOLDER_VECTORIZER), .conditions = LC_GCC_ONLY}},
};
