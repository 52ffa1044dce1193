// The loops that run are joined by the cheapest ways through the guard code, found by dynamic
// programming over the blocks in their order. A block costs as much as it has guard instructions.
// Samples show that it ran, so they lower its cost, to far below zero if it has its share.
//
// After a vectorized search, one way sets "not found" in 2 instructions, and another finds the lane
// in 50. The first is the cheaper, unless the second has samples or the entry must have left early.
#include "cost/entry_guards.h"

#include "profile/tally.h"

enum { MIN_SAMPLES = 8 };
// A block is on the way if its instructions have this part of the samples that others' have.
static const double min_density = 0.1;

struct router {
  const struct lc_entry_plan *plan;
  const struct lc_cfg *cfg;
  double insns_per_sample; // that a sample makes up for; 0 if there are too few
  bool seeks_longest;
  struct lc_arena *arena;
};

static double samples_in(const struct lc_entry_plan *plan, uint32_t block) {
  const struct lc_block *code = &plan->match->code->cfg->blocks.items[block];
  if (!plan->profile || code->loop != plan->around || !lc_entry_plan_guard_count(plan, block))
    return 0;
  return (double)lc_samples_within(&plan->profile->samples, code->range.start, code->range.end)
      .count;
}

static double insns_per_sample(const struct lc_entry_plan *plan) {
  const uint32_t *starts = plan->match->code->block_starts;
  double samples = 0, insns = 0;
  for (uint32_t block = plan->first_block; block <= plan->last_block; block++) {
    double own = samples_in(plan, block);
    samples += own;
    insns += own > 0 ? starts[block + 1] - starts[block] : 0;
  }
  return samples >= MIN_SAMPLES ? insns / samples / min_density : 0;
}

static double cost_of(const struct router *router, uint32_t block) {
  if (router->cfg->blocks.items[block].loop != router->plan->around)
    return 0;
  double count = lc_entry_plan_guard_count(router->plan, block);
  if (router->insns_per_sample > 0)
    return count - samples_in(router->plan, block) * router->insns_per_sample;
  return router->seeks_longest ? -count : count;
}

// The cheapest way to a block, without that block's own cost.
struct way {
  bool exists;
  double cost;
  uint32_t previous; // LC_NO_INDEX at the start
};

static bool relax(struct way *way, double cost, uint32_t previous) {
  if (way->exists && (way->previous == LC_NO_INDEX || cost >= way->cost))
    return false;
  *way = (struct way){true, cost, previous};
  return true;
}

// The blocks after `from` on the way to `goal`, last first. With no goal, the way ends with the
// first block past the entry plan, which may still have some of its code.
static struct lc_indices cheapest_way(const struct router *router, struct lc_indices from,
                                      uint32_t goal) {
  const struct lc_entry_plan *plan = router->plan;
  const struct lc_block *all = router->cfg->blocks.items;
  uint32_t first = from.items[0], last = goal == LC_NO_INDEX ? plan->last_block : goal;
  struct lc_indices blocks = {0};
  if (last < first)
    return blocks;
  struct way *ways = LC_NEW(router->arena, struct way, last - first + 1), out = {0};
  uint32_t beyond = LC_NO_INDEX;
  LC_EACH (start, from)
    ways[LC_MIN(*start, last) - first] = (struct way){true, 0, LC_NO_INDEX};
  for (uint32_t block = first; block <= last; block++) {
    const struct way *way = &ways[block - first];
    bool is_start = way->previous == LC_NO_INDEX;
    if (!way->exists || (!is_start && all[block].loop != plan->around))
      continue;
    double cost = way->cost + (is_start ? 0 : cost_of(router, block));
    LC_EACH (to, all[block].successors)
      if (*to > block && *to <= last)
        relax(&ways[*to - first], cost, block);
      else if (*to > last && relax(&out, cost + cost_of(router, *to), block))
        beyond = *to;
  }
  if (goal == LC_NO_INDEX && out.exists && all[beyond].loop == plan->around)
    LC_PUSH(router->arena, &blocks, beyond);
  struct way way = goal == LC_NO_INDEX ? out : ways[goal - first];
  for (; way.exists && way.previous != LC_NO_INDEX &&
         ways[way.previous - first].previous != LC_NO_INDEX;
       way = ways[way.previous - first])
    LC_PUSH(router->arena, &blocks, way.previous);
  return blocks;
}

static void append_blocks(const struct router *router, struct lc_indices last_first,
                          struct lc_indices *insns) {
  for (size_t at = last_first.count; at-- > 0;)
    LC_EACH_INSN (insn, router->plan->match->code, last_first.items[at])
      if (lc_entry_plan_has_guard(router->plan, insn))
        LC_PUSH(router->arena, insns, insn);
}

// Where the first remainder that takes any iterations starts; LC_NO_INDEX if none does.
static uint32_t remainder_block(const struct lc_entry_plan *plan,
                                const struct lc_trip_split *split) {
  for (size_t at = 0; at < plan->remainders.count; at++)
    if (split->taken[at] && plan->remainders.items[at]->insns.count)
      return plan->match->code->block_of[plan->remainders.items[at]->insns.items[0]];
  return LC_NO_INDEX;
}

struct lc_indices *lc_entry_guards(const struct lc_entry_plan *plan,
                                   const struct lc_trip_split *split, struct lc_arena *arena) {
  struct router router = {plan, plan->match->code->cfg, insns_per_sample(plan), .arena = arena};
  size_t count = plan->entry_loops.count;
  struct lc_indices *guards = LC_NEW(arena, struct lc_indices, count + 1), opening = {0};
  uint32_t start = plan->first_block;
  struct lc_indices from = {&start, 1, 1};
  if (router.cfg->blocks.items[start].loop == plan->around)
    append_blocks(&router, from, &opening);
  for (size_t at = 0; at < count; at++) {
    if (!split->runs[at])
      continue;
    const struct lc_loop *loop = &router.cfg->loops.items[plan->entry_loops.items[at].loop];
    guards[at] = opening;
    opening = (struct lc_indices){0};
    append_blocks(&router, cheapest_way(&router, from, loop->header), &guards[at]);
    from = loop->blocks;
  }
  guards[count] = opening;
  // If no loop runs, the cheapest way out would be that of an entry with no iterations.
  uint32_t remainder = remainder_block(plan, split);
  if (from.items == &start && remainder != LC_NO_INDEX && remainder > start) {
    append_blocks(&router, cheapest_way(&router, from, remainder), &guards[count]);
    start = remainder;
    append_blocks(&router, from, &guards[count]);
  }
  router.seeks_longest = split->is_cut_short;
  append_blocks(&router, cheapest_way(&router, from, LC_NO_INDEX), &guards[count]);
  return guards;
}
