// The slower side waits for a register that it overwrites, as cvtsi2sd does without a zero idiom.
#include "diff/causes/rule.h"

static bool has_longer_false_chain(const struct lc_gap *gap) {
  return LC_HAS_MORE(FALSE_CHAIN);
}

static const struct lc_experiment_rule experiments[] = {
    {LC_LOWER(FALSE_CHAIN), .request = LC_REQUEST_TUNE_GENERIC},
    {LC_LOWER(FALSE_CHAIN), .request = LC_REQUEST_LEVEL, .argument = "2"},
    {LC_RAISE(FALSE_CHAIN), .request = LC_REQUEST_KEEP_FALSE_DEPENDENCIES},
    {0},
};

const struct lc_cause_rule lc_cause_false_dependency = {
    .name = "false-dependency",
    .applies = has_longer_false_chain,
    .removes = {.chains = 1U << LC_RECURRENCE_FALSE_DEPENDENCY},
    .explains = LC_WIDTH_CAUSES | LC_CORE_SYMPTOMS | LC_DATA_MOVES,
    .trait = LC_TRAIT_FALSE_CHAIN,
    .noun = "cycles of waiting for a register that it overwrites",
    .experiments = experiments,
};
