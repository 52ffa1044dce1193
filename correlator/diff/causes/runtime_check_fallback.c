// A run-time check fails, so the slower side runs in its fallback loop. Only a profile shows that.
#include "diff/causes/rule.h"

static bool falls_back_more(const struct lc_gap *gap) {
  return gap->slow->in_fallbacks > gap->fast->in_fallbacks + 0.1;
}

static const char *describe(const struct lc_gap *gap) {
  struct lc_check_result telling = {0};
  LC_EACH (loop, lc_pair_loop(gap->pair, gap->slower)->loops)
    LC_EACH (check, (*loop)->checks)
      if (check->kind >= telling.kind)
        telling = *check;
  const char *text = lc_gap_printf(
      gap, "The %s build runs %.0f%% of the iterations in a fallback loop, against %.0f%%",
      gap->slow_name, 100 * gap->slow->in_fallbacks, 100 * gap->fast->in_fallbacks);
  if (!telling.address)
    return text;
  return lc_gap_printf(gap, "%s; it gets there from the %s check at %#llx", text,
                       lc_check_name(telling.kind), (unsigned long long)telling.address);
}

const struct lc_cause_rule lc_cause_runtime_check_fallback = {
    .name = "runtime-check-fallback",
    .applies = falls_back_more,
    .ablate = lc_ablate_whole_gap,
    .explains = ~LC_CAUSE_BIT(RUNTIME_CHECK_FALLBACK),
    .level = LC_SUSPECT_FIRST,
    .trait = LC_TRAIT_FALLBACKS,
    .describe = describe,
    .experiments = {{LC_LOWER(FACTOR, INTERLEAVE), .argument = "1",
                     .conditions = LC_CLANG_ONLY | LC_FOR_SLOWER},
                    {LC_LOWER(FACTOR, PREFER_BITS), .argument = "128", .conditions = LC_FOR_SLOWER},
                    {LC_LOWER(FALLBACKS, ASSUME_INDEPENDENT),
                     .conditions = LC_FOR_SLOWER | LC_CHANGES_RESULTS},
                    {LC_LOWER(VECTOR_WIDTH, NO_VECTORIZERS), .conditions = LC_FOR_FASTER}},
};
