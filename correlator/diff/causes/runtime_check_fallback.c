// A run-time check fails, so the slower side runs in its fallback loop. Only a profile shows that.
#include "diff/causes/evidence.h"

static bool falls_back_more(const struct lc_gap *gap) {
  return gap->slow->in_fallbacks > gap->fast->in_fallbacks + 0.1;
}

static enum lc_suspicion suspicion(const struct lc_gap *gap) {
  return falls_back_more(gap) ? LC_SUSPICION_CERTAIN : LC_SUSPICION_NONE;
}

static const char *describe(const struct lc_gap *gap, struct lc_arena *arena) {
  struct lc_check_result telling = {0};
  LC_EACH (loop, lc_pair_loop(gap->pair, gap->slower)->loops)
    LC_EACH (check, (*loop)->checks)
      if (check->kind >= telling.kind)
        telling = *check;
  const char *text = lc_arena_printf(
      arena, "The %s build runs %.0f%% of the iterations in a fallback loop, against %.0f%%",
      lc_slow_name(gap), 100 * gap->slow->in_fallbacks, 100 * gap->fast->in_fallbacks);
  if (!telling.address)
    return text;
  return lc_arena_printf(arena, "%s; it gets there from the %s check at %#llx", text,
                         lc_check_name(telling.kind), (unsigned long long)telling.address);
}

static const struct lc_experiment_rule experiments[] = {
    {LC_LOWER(FACTOR), .request = LC_REQUEST_INTERLEAVE, .argument = "1",
     .conditions = LC_CLANG_ONLY | LC_FOR_SLOWER},
    {LC_LOWER(FACTOR), .request = LC_REQUEST_PREFER_BITS, .argument = "128",
     .conditions = LC_FOR_SLOWER},
    {LC_LOWER(FALLBACKS), .request = LC_REQUEST_ASSUME_INDEPENDENT,
     .conditions = LC_FOR_SLOWER | LC_CHANGES_RESULTS},
    {LC_LOWER(VECTOR_WIDTH), .request = LC_REQUEST_NO_VECTORIZERS, .conditions = LC_FOR_FASTER},
    {0},
};

const struct lc_cause_rule lc_cause_runtime_check_fallback = {
    .name = "runtime-check-fallback",
    .applies = falls_back_more,
    .ablate = lc_ablate_whole_gap,
    .explains = ~LC_CAUSE_BIT(RUNTIME_CHECK_FALLBACK),
    .suspicion = suspicion,
    .trait = LC_TRAIT_FALLBACKS,
    .describe = describe,
    .experiments = experiments,
};
