// The slower side uses gather or scatter instructions, which many cores run slower than scalar
// code.
#include "diff/causes/rule.h"

static bool gathers_more(const struct lc_gap *gap) {
  return LC_HAS_MORE(GATHERS);
}

const struct lc_cause_rule lc_cause_gather_scatter = {
    .name = "gather-scatter",
    .applies = gathers_more,
    .removes = {.marks = LC_MARK(GATHERS)},
    .explains = LC_CORE_SYMPTOMS | LC_DATA_MOVES,
    .trait = LC_TRAIT_GATHERS,
    .noun = "gathers or scatters",
};
