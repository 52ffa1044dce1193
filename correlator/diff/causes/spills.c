// The slower side keeps values on the stack.
#include "diff/causes/rule.h"

static bool uses_stack_more(const struct lc_gap *gap) {
  return LC_HAS_MORE(STACK_ACCESSES);
}

const struct lc_cause_rule lc_cause_spills = {
    .name = "spills",
    .applies = uses_stack_more,
    .removes = {.marks = LC_MARK(STACK_ACCESSES)},
    .explains = LC_CORE_SYMPTOMS | LC_CAUSE_BIT(ALIGNMENT),
    .trait = LC_TRAIT_STACK_ACCESSES,
    .noun = "stack accesses",
};
