// The slower side uses gather or scatter instructions, which many cores run slower than scalar
// code.
#include "diff/causes/rule.h"

const struct lc_cause_rule lc_cause_gather_scatter = {
    .name = "gather-scatter",
    .removes = {.marks = LC_MARK(GATHERS)},
    .explains = LC_CORE_SYMPTOMS | LC_DATA_MOVES,
    .trait = LC_TRAIT_GATHERS,
    .noun = "gathers or scatters",
    .experiments = {{LC_LOWER(GATHERS, NO_GATHERS)},
                    {LC_LOWER(GATHERS, NO_VECTORIZE),
                     .conditions = LC_CLANG_ONLY | LC_IF_VECTORIZED},
                    {LC_LOWER(GATHERS, NO_VECTORIZERS), .conditions = LC_GCC_ONLY},
                    {LC_RAISE(GATHERS, GATHERS)}},
};
