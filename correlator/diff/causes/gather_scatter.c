// The slower side uses gather or scatter instructions, which many cores run slower than scalar
// code.
#include "diff/causes/rule.h"

static bool gathers_more(const struct lc_gap *gap) {
  return LC_HAS_MORE(GATHERS);
}

static const struct lc_experiment_rule experiments[] = {
    {LC_LOWER(GATHERS), .request = LC_REQUEST_NO_GATHERS},
    {LC_LOWER(GATHERS), .request = LC_REQUEST_NO_VECTORIZE,
     .conditions = LC_CLANG_ONLY | LC_IF_VECTORIZED},
    {LC_LOWER(GATHERS), .request = LC_REQUEST_NO_VECTORIZERS, .conditions = LC_GCC_ONLY},
    {LC_RAISE(GATHERS), .request = LC_REQUEST_GATHERS},
    {0},
};

const struct lc_cause_rule lc_cause_gather_scatter = {
    .name = "gather-scatter",
    .applies = gathers_more,
    .removes = {.marks = LC_MARK(GATHERS)},
    .explains = LC_CORE_SYMPTOMS | LC_DATA_MOVES,
    .trait = LC_TRAIT_GATHERS,
    .noun = "gathers or scatters",
    .experiments = experiments,
};
