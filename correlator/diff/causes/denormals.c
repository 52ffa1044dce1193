// Only the faster side's start-up code flushes denormals to zero. The model knows no values, so
// this is only ever a suspect.
#include "diff/causes/rule.h"

static enum lc_suspect_order suspicion(const struct lc_gap *gap) {
  return LC_FAST(FLUSHES_DENORMALS) > LC_SLOW(FLUSHES_DENORMALS) ? LC_SUSPECT_FIRST_IF_UNEXPLAINED
                                                                 : LC_SUSPECT_NEVER;
}

static const char *describe(const struct lc_gap *gap) {
  return lc_gap_printf(gap,
                       "Only the %s build flushes denormals to zero, from its start-up code; the "
                       "model gives %.2f cycles per iteration, against %.2f, for normal numbers",
                       gap->fast_name, gap->slow->cycles, gap->fast->cycles);
}

const struct lc_cause_rule lc_cause_denormals = {
    .name = "denormals",
    .suspicion = suspicion,
    .trait = LC_TRAIT_FLUSHES_DENORMALS,
    .describe = describe,
    .experiments = {{LC_RAISE(FLUSHES_DENORMALS, FLUSH_DENORMALS),
                     .conditions = LC_CHANGES_RESULTS},
                    {LC_RAISE(FLUSHES_DENORMALS, UNSAFE_MATH), .conditions = LC_CHANGES_RESULTS},
                    {LC_LOWER(FLUSHES_DENORMALS, KEEP_DENORMALS), .conditions = LC_CLANG_ONLY}},
};
