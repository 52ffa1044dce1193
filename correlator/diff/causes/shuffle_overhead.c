// The slower side moves data between lanes, or between vector and general registers.
#include "diff/causes/rule.h"

static bool shuffles_more(const struct lc_gap *gap) {
  return LC_HAS_MORE(SHUFFLES);
}

const struct lc_cause_rule lc_cause_shuffle_overhead = {
    .name = "shuffle-overhead",
    .applies = shuffles_more,
    .removes = {.marks = LC_MARK(SHUFFLES)},
    .explains = LC_CAUSE_BIT(DEPENDENCY_CHAIN),
    .trait = LC_TRAIT_SHUFFLES,
    .noun = "shuffles, inserts and extracts",
};
