// The slower side keeps values on the stack.
#include "diff/causes/rule.h"

static bool uses_stack_more(const struct lc_gap *gap) {
  return LC_HAS_MORE(STACK_ACCESSES);
}

static const struct lc_experiment_rule experiments[] = {
    {LC_LOWER(STACK_ACCESSES), .request = LC_REQUEST_ONE_BODY,
     .conditions = LC_CLANG_ONLY | LC_IF_UNROLLED},
    {LC_LOWER(STACK_ACCESSES), .request = LC_REQUEST_NO_FRAME_POINTER},
    {LC_LOWER(STACK_ACCESSES), .request = LC_REQUEST_SCHEDULE_FOR_PRESSURE,
     .conditions = LC_GCC_ONLY},
    {LC_LOWER(STACK_ACCESSES), .request = LC_REQUEST_AVX512_REGISTERS},
    {LC_RAISE(STACK_ACCESSES), .request = LC_REQUEST_NO_AVX512},
    {LC_RAISE(STACK_ACCESSES), .request = LC_REQUEST_FRAME_POINTER},
    {0},
};

const struct lc_cause_rule lc_cause_spills = {
    .name = "spills",
    .applies = uses_stack_more,
    .removes = {.marks = LC_MARK(STACK_ACCESSES)},
    .explains = LC_CORE_SYMPTOMS | LC_CAUSE_BIT(ALIGNMENT),
    .trait = LC_TRAIT_STACK_ACCESSES,
    .noun = "stack accesses",
    .experiments = experiments,
};
