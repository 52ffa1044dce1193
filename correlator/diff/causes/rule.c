#include "diff/causes/rule.h"

const struct lc_cause_rule *const lc_cause_rules[LC_CAUSE_COUNT] = {
#define CAUSE(KIND, rule) &lc_cause_##rule,
#include "diff/causes/causes.def"
#undef CAUSE
};

lc_cause_set lc_cause_effects(const struct lc_cause_rule *rule, const struct lc_gap *gap) {
  return rule->explains | (rule->explains_too ? rule->explains_too(gap) : 0);
}

void lc_ablate_whole_gap(const struct lc_gap *gap, struct lc_ablation *ablation) {
  ablation->saved_cycles += lc_gap_cycles(gap, ablation);
}
