#include "cost/trait.h"

static const struct {
  const char *name;
  bool is_additive;
} traits[LC_TRAIT_COUNT] = {
    [LC_TRAIT_FACTOR] = {"factor", false},
    [LC_TRAIT_VECTOR_WIDTH] = {"vector_width", false},
    [LC_TRAIT_UNROLL] = {"unroll", false},
    [LC_TRAIT_LEFT_OVER] = {"left_over", false},
    [LC_TRAIT_FALLBACKS] = {"fallbacks", false},
    [LC_TRAIT_CHAIN] = {"chain_cycles", true},
    [LC_TRAIT_FALSE_CHAIN] = {"false_chain_cycles", true},
    [LC_TRAIT_STALLS] = {"stall_cycles", true},
    [LC_TRAIT_MICRO_OPS] = {"micro_ops", true},
    [LC_TRAIT_ARITHMETIC] = {"arithmetic", true},
    [LC_TRAIT_BLOCKED_LOADS] = {"blocked_loads", true},
    [LC_TRAIT_RELOADS] = {"reloads", true},
    [LC_TRAIT_GATHERS] = {"gathers", true},
    [LC_TRAIT_SHUFFLES] = {"shuffles", true},
    [LC_TRAIT_DIVISIONS] = {"divisions", true},
    [LC_TRAIT_STACK_ACCESSES] = {"stack_accesses", true},
    [LC_TRAIT_CALLS] = {"calls", true},
    [LC_TRAIT_STRIDED_ACCESSES] = {"strided_accesses", true},
    [LC_TRAIT_BRANCHES] = {"branches", true},
    [LC_TRAIT_MISALIGNED_ACCESSES] = {"misaligned_accesses", true},
    [LC_TRAIT_CODE_LINES] = {"code_lines", false},
    [LC_TRAIT_FLUSHES_DENORMALS] = {"flushes_denormals", false},
};

const char *lc_trait_name(enum lc_trait trait) {
  return traits[trait].name;
}

bool lc_trait_is_additive(enum lc_trait trait) {
  return traits[trait].is_additive;
}
