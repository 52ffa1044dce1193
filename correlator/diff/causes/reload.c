// The slower side loads, stores or recomputes a value that the other keeps in a register.
#include "diff/causes/rule.h"

#include <math.h>

// What the first release saved counts a loop's loads, but does not say which are reloads.
static bool reloads_more(const struct lc_gap *gap) {
  if (isnan(LC_SLOW(RELOADS) + LC_FAST(RELOADS)))
    return LC_SLOW(VECTOR_WIDTH) == LC_FAST(VECTOR_WIDTH) &&
           gap->slow->loads > 1.2 * gap->fast->loads;
  return LC_HAS_MORE(RELOADS);
}

// A loop that reloads its bound is not unrolled, and one that reloads a divisor divides again.
static lc_cause_set explains(const struct lc_gap *gap) {
  lc_cause_set explained = 0;
  if (LC_SLOW(UNROLL) < LC_FAST(UNROLL) &&
      gap->slow_side->is_unrolled == gap->fast_side->is_unrolled)
    explained |= LC_CAUSE_BIT(UNROLLING);
  if (lc_gap_share(gap, &lc_cause_reload.removes) > 0.8)
    explained |= LC_CAUSE_BIT(DIVISION);
  return explained;
}

const struct lc_cause_rule lc_cause_reload = {
    .name = "reload",
    .applies = reloads_more,
    .removes = {.marks = LC_MARK(RELOADS) | LC_RECOMPUTES},
    .explains = LC_CORE_SYMPTOMS | LC_CAUSE_BIT(ALIGNMENT),
    .explains_too = explains,
    .trait = LC_TRAIT_RELOADS,
    .noun = "accesses to values that could stay in registers",
    .experiments = {{LC_LOWER(RELOADS, STRICT_ALIASING), .conditions = LC_CHANGES_RESULTS},
                    {LC_LOWER(RELOADS, REUSE_LOADS), .conditions = LC_GCC_ONLY},
                    {LC_LOWER(RELOADS, SINK_STORES), .conditions = LC_GCC_ONLY},
                    {LC_RAISE(RELOADS, NO_LOAD_REUSE)},
                    {LC_RAISE(RELOADS, NO_STORE_SINKING), .conditions = LC_CLANG_ONLY},
                    {LC_RAISE(RELOADS, NO_STRICT_ALIASING)}},
};
