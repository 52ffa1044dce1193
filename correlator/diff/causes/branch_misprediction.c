// The slower side branches on data where the other selects. The model takes branches to be
// predicted, so this is only ever a suspect.
#include "diff/causes/rule.h"

static enum lc_suspect_order suspicion(const struct lc_gap *gap) {
  bool mispredicts_more = gap->slow->mispredictions > 1.5 * gap->fast->mispredictions + 0.01;
  return mispredicts_more ? LC_SUSPECT_FIRST_IF_UNEXPLAINED : LC_SUSPECT_NEVER;
}

static const char *describe(const struct lc_gap *gap) {
  struct lc_position branch = gap->slow->branch;
  const char *text = lc_evidence_of_trait(gap, LC_TRAIT_BRANCHES, "branches on data");
  if (branch.line && branch.file)
    text = lc_gap_printf(gap, "%s, first at %s:%u", text, lc_path_name(branch.file), branch.line);
  if (!gap->slow->has_counted_branches)
    return text;
  return lc_gap_printf(gap, "%s; in the profile, %.2f per iteration follow no pattern", text,
                       gap->slow->mispredictions);
}

const struct lc_cause_rule lc_cause_branch_misprediction = {
    .name = "branch-misprediction",
    .suspicion = suspicion,
    .trait = LC_TRAIT_BRANCHES,
    .describe = describe,
    .experiments = {{LC_LOWER(BRANCHES, SELECTS)},
                    {LC_LOWER(BRANCHES, IF_CONVERT_LOOPS), .conditions = LC_GCC_ONLY},
                    {LC_RAISE(BRANCHES, SCALAR_BRANCHES)}},
};
