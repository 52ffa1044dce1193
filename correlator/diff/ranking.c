// Causes are ablated cumulatively. Each one that applies is taken out of both sides, and its share
// is the part of the gap that then closes. The best is taken out for good, and the others are tried
// on the gap that is left. So shares never overlap, and a bottleneck that hid behind another shows.
//
// The best is the one with the largest share, unless a cause that can bring it about has nearly as
// much. If spills close 70% of a gap and undoing the unrolling 60%, it is unrolling, with 60%.
#include "diff/ranking.h"

#include "base/assert.h"
#include "diff/causes/rule.h"

#include <math.h>

static const double min_share = 0.15;
// Shares this close are equal, and the table's order decides.
static const double share_tolerance = 0.02;
// A cause goes before one that it can bring about if it has this much of that one's share.
static const double default_root_share = 0.6;

struct round {
  struct lc_ablation ablations[LC_CAUSE_COUNT]; // that of earlier rounds, and the cause's own
  double shares[LC_CAUSE_COUNT];                // that each closes beyond the earlier rounds
};

// LC_CAUSE_COUNT if none of them has more than `floor`.
static enum lc_cause_kind largest_of(const struct round *round, lc_cause_set candidates,
                                     double floor) {
  enum lc_cause_kind best = LC_CAUSE_COUNT;
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
    if (lc_cause_set_has(candidates, kind) && round->shares[kind] > floor) {
      best = kind;
      floor = round->shares[kind] + share_tolerance;
    }
  return best;
}

static bool is_root_of(const struct lc_gap *gap, const struct round *round, enum lc_cause_kind root,
                       enum lc_cause_kind kind) {
  const struct lc_cause_rule *rule = lc_cause_rules[root];
  double root_share = rule->root_share > 0 ? rule->root_share : default_root_share;
  return round->shares[root] >= root_share * round->shares[kind] &&
         lc_cause_set_has(lc_cause_effects(rule, gap), kind);
}

static enum lc_cause_kind best_of(const struct lc_gap *gap, const struct round *round,
                                  lc_cause_set candidates) {
  enum lc_cause_kind best = LC_CAUSE_COUNT, root = largest_of(round, candidates, share_tolerance);
  while (root != LC_CAUSE_COUNT) {
    best = root;
    candidates &= ~((lc_cause_set)1 << best);
    lc_cause_set roots = 0;
    for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
      if (lc_cause_set_has(candidates, kind) && is_root_of(gap, round, kind, best))
        roots |= (lc_cause_set)1 << kind;
    root = largest_of(round, roots, min_share);
  }
  return best;
}

static struct round try_each(const struct lc_gap *gap, lc_cause_set candidates,
                             struct lc_ablation done, double closed) {
  struct round round = {0};
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++) {
    if (!lc_cause_set_has(candidates, kind))
      continue;
    const struct lc_cause_rule *rule = lc_cause_rules[kind];
    round.ablations[kind] = lc_ablation_union(done, rule->removes);
    if (rule->ablate)
      rule->ablate(gap, &round.ablations[kind]);
    round.shares[kind] = lc_gap_share(gap, &round.ablations[kind]) - closed;
  }
  return round;
}

struct lc_ranking lc_rank_causes(const struct lc_pair_group *group, struct lc_arena *arena) {
  struct lc_ranking ranking = {.slower =
                                   group->primary->pair->ratio < 1 ? LC_SIDE_BASE : LC_SIDE_NEW};
  struct lc_gap gap = lc_gap_of(group, ranking.slower, arena);
  struct lc_ablation done = {0};
  if (isnan(lc_gap_share(&gap, &done)))
    return ranking;
  lc_cause_set candidates = 0;
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
    if (lc_cause_applies(lc_cause_rules[kind], &gap))
      candidates |= (lc_cause_set)1 << kind;

  for (double closed = 0; closed < 1 - min_share;) {
    struct round round = try_each(&gap, candidates, done, closed);
    for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
      ranking.alternatives |= (lc_cause_set)(round.shares[kind] > min_share) << kind;
    enum lc_cause_kind best = best_of(&gap, &round, candidates);
    if (best == LC_CAUSE_COUNT)
      break;
    if (round.shares[best] > min_share)
      LC_PUSH(arena, &ranking.causes, {best, .share = round.shares[best]});
    candidates &= ~((lc_cause_set)1 << best);
    done = round.ablations[best];
    closed += round.shares[best];
    LC_ASSERT(closed < 1 + 1e-9);
  }
  return ranking;
}
