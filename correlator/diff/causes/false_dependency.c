// The slower side waits for a register that it overwrites, as cvtsi2sd does without a zero idiom.
#include "diff/causes/rule.h"

const struct lc_cause_rule lc_cause_false_dependency = {
    .name = "false-dependency",
    .removes = {.chains = 1U << LC_RECURRENCE_FALSE_DEPENDENCY},
    .explains = LC_WIDTH_CAUSES | LC_CORE_SYMPTOMS | LC_DATA_MOVES,
    .trait = LC_TRAIT_FALSE_CHAIN,
    .noun = "cycles of waiting for a register that it overwrites",
    .experiments = {{LC_LOWER(FALSE_CHAIN, TUNE_GENERIC)},
                    {LC_LOWER(FALSE_CHAIN, LEVEL), .argument = "2"},
                    {LC_RAISE(FALSE_CHAIN, KEEP_FALSE_DEPENDENCIES)}},
};
