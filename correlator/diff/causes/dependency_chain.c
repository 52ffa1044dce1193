// The slower side has a longer recurrence, or waits longer for results within an iteration.
#include "diff/causes/shapes.h"

#include <math.h>

static bool waits_longer(const struct lc_gap *gap) {
  double cycles = fabs(gap->slow->cycles - gap->fast->cycles);
  return lc_gap_is_chained(gap) ||
         LC_SLOW(STALLS) - LC_FAST(STALLS) > 0.5 * cycles + 0.03 * gap->slow->cycles;
}

static const char *describe(const struct lc_gap *gap) {
  const char *text = lc_evidence_of_trait(gap, LC_TRAIT_STALLS, "cycles of waiting for results");
  if (lc_gap_is_chained(gap))
    text = lc_evidence_of_trait(gap, LC_TRAIT_CHAIN, "cycles of recurrence");
  return lc_evidence_with_limit(gap, text);
}

const struct lc_cause_rule lc_cause_dependency_chain = {
    .name = "dependency-chain",
    .applies = waits_longer,
    .removes = {.chains = 1U << LC_RECURRENCE_REGISTER | 1U << LC_RECURRENCE_MEMORY,
                .stalls = true},
    .is_symptom = true,
    .trait = LC_TRAIT_CHAIN,
    .describe = describe,
    .experiments = {{LC_LOWER(CHAIN, NO_CONTRACT), .conditions = LC_IF_FMA},
                    {LC_LOWER(CHAIN, INTERLEAVE), .number = LC_OTHER_UNROLL,
                     .conditions = LC_CLANG_ONLY},
                    {LC_LOWER(CHAIN, SPLIT_ACCUMULATORS), .number = LC_OTHER_UNROLL,
                     .conditions = LC_GCC_ONLY},
                    {LC_LOWER(CHAIN, BRANCHES), .conditions = LC_GCC_ONLY},
                    {LC_LOWER(CHAIN, NO_VECTORIZERS)},
                    {LC_LOWER(CHAIN, REASSOCIATE), .conditions = LC_CHANGES_RESULTS},
                    {LC_RAISE(CHAIN, INTERLEAVE), .number = LC_OTHER_UNROLL,
                     .conditions = LC_CLANG_ONLY},
                    {LC_RAISE(CHAIN, NO_REASSOCIATE)},
                    {LC_RAISE(CHAIN, SELECTS), .conditions = LC_CLANG_ONLY}},
};
