#include "diff/dump.h"

#include "diff/causes/rule.h"

void lc_comparison_dump(FILE *file, const struct lc_pair_group *group) {
  const struct lc_pair *pair = group->primary->pair;
  fprintf(file, "line %u: %.4f -> %.4f cycles, ratio from %.4f to %.4f, %s\n", pair->new->at.line,
          pair->sides[LC_SIDE_BASE].cycles, pair->sides[LC_SIDE_NEW].cycles,
          pair->ratio_interval.low, pair->ratio_interval.high, lc_verdict_name(pair->verdict));
  LC_EACH (doubt, group->comparison->doubts) {
    fprintf(file, "  doubt: %s:", doubt->reason);
    LC_EACH (each, doubt->cases)
      fprintf(file, " (%+.3g, %+.3g)", each->more[LC_SIDE_BASE], each->more[LC_SIDE_NEW]);
    fputc('\n', file);
  }
  LC_EACH (ranked, group->comparison->ranking.causes)
    fprintf(file, "  cause: %s, share %.4f\n", lc_cause_rules[ranked->kind]->name, ranked->share);
}
