// Only the faster side's start-up code flushes denormals to zero. The model knows no values, so
// this is only ever a suspect.
#include "diff/causes/evidence.h"

static enum lc_suspicion suspicion(const struct lc_gap *gap) {
  return LC_FAST(FLUSHES_DENORMALS) > LC_SLOW(FLUSHES_DENORMALS) ? LC_SUSPICION_UNSEEN
                                                                 : LC_SUSPICION_NONE;
}

static const char *describe(const struct lc_gap *gap, struct lc_arena *arena) {
  return lc_arena_printf(arena,
                         "Only the %s build flushes denormals to zero, from its start-up code; the "
                         "model gives %.2f cycles per iteration, against %.2f, for normal numbers",
                         lc_fast_name(gap), gap->slow->cycles, gap->fast->cycles);
}

static const struct lc_experiment_rule experiments[] = {
    {LC_RAISE(FLUSHES_DENORMALS), .request = LC_REQUEST_FLUSH_DENORMALS,
     .conditions = LC_CHANGES_RESULTS},
    {LC_RAISE(FLUSHES_DENORMALS), .request = LC_REQUEST_UNSAFE_MATH,
     .conditions = LC_CHANGES_RESULTS},
    {LC_LOWER(FLUSHES_DENORMALS), .request = LC_REQUEST_KEEP_DENORMALS,
     .conditions = LC_CLANG_ONLY},
    {0},
};

const struct lc_cause_rule lc_cause_denormals = {
    .name = "denormals",
    .suspicion = suspicion,
    .trait = LC_TRAIT_FLUSHES_DENORMALS,
    .describe = describe,
    .experiments = experiments,
};
