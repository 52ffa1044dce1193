// The slower side divides or takes roots where the other does not, or does so in a slower way.
#include "diff/causes/shapes.h"

static bool divides_slower(const struct lc_gap *gap) {
  if (LC_HAS_MORE(DIVISIONS))
    return true;
  return LC_SLOW(DIVISIONS) > 0 && !lc_gap_is_narrower(gap) && !LC_HAS_MORE(STALLS) &&
         !lc_gap_is_chained(gap) && lc_gap_share(gap, &lc_cause_division.removes) > 0.5;
}

const struct lc_cause_rule lc_cause_division = {
    .name = "division",
    .applies = divides_slower,
    .removes = {.marks = LC_MARK(DIVISIONS)},
    .explains =
        LC_WIDTH_CAUSES | LC_CORE_SYMPTOMS | LC_CAUSE_BIT(SPILLS) | LC_CAUSE_BIT(SHUFFLE_OVERHEAD),
    .trait = LC_TRAIT_DIVISIONS,
    .noun = "divisions or square roots",
    .experiments = {{LC_LOWER(DIVISIONS, RECIPROCALS), .conditions = LC_CHANGES_RESULTS},
                    {LC_LOWER(DIVISIONS, LEVEL), .argument = "2"},
                    {LC_RAISE(DIVISIONS, NO_RECIPROCALS)},
                    {LC_RAISE(DIVISIONS, NO_ESTIMATES)}},
};
