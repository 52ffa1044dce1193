// The slower side keeps values on the stack. Those that it hoisted only to put them there count
// with the work of computing them.
#include "diff/causes/rule.h"

const struct lc_cause_rule lc_cause_spills = {
    .name = "spills",
    .removes = {.marks = LC_MARK(STACK_ACCESSES) | LC_FEEDS_SPILL},
    .explains = LC_CORE_SYMPTOMS | LC_CAUSE_BIT(ALIGNMENT),
    .trait = LC_TRAIT_STACK_ACCESSES,
    .noun = "stack accesses",
    .experiments = {{LC_LOWER(STACK_ACCESSES, ONE_BODY),
                     .conditions = LC_CLANG_ONLY | LC_IF_UNROLLED},
                    {LC_LOWER(STACK_ACCESSES, NO_FRAME_POINTER)},
                    {LC_LOWER(STACK_ACCESSES, SCHEDULE_FOR_PRESSURE), .conditions = LC_GCC_ONLY},
                    {LC_LOWER(STACK_ACCESSES, AVX512_REGISTERS)},
                    {LC_RAISE(STACK_ACCESSES, NO_AVX512)},
                    {LC_RAISE(STACK_ACCESSES, FRAME_POINTER)}},
};
