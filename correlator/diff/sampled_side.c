// Both runs do the same work, so their times stand in for a factor that is not known. Say the base
// takes 2 cycles per source iteration and 1 s. If the new build takes 1.5 s, and 24 cycles per
// binary iteration, it has 3 cycles per source iteration and a factor of about 8.
#include "diff/sampled_side.h"

#include "base/map.h"
#include "cost/summary_fields.h"
#include "profile/tally.h"

#include <math.h>

// As if each factor that is not known were 1.
static struct lc_side_summary summarize_by_binary_iteration(struct lc_function_cache *cache,
                                                            const struct lc_pair_group *group,
                                                            enum lc_side side,
                                                            struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct lc_shape *) assumed = {0};
  LC_EACH (member, group->members) {
    const struct lc_source_loop_result *loop = lc_member_loop(*member, side);
    if (!lc_member_runs(*member, side))
      continue;
    struct lc_match *match = &lc_function_cache_get(cache, loop)->match;
    LC_EACH (at, match->instances.items[loop->instance_index]->loops)
      if (!match->binary_loops[*at].shape.factor)
        LC_PUSH(&scratch, &assumed, &match->binary_loops[*at].shape);
  }
  LC_EACH (shape, assumed)
    (*shape)->factor = 1;
  struct lc_side_summary summary = lc_summarize_side(cache, group, side, arena);
  LC_EACH (shape, assumed)
    (*shape)->factor = 0;
  summary.is_scaled = assumed.count;
  return summary;
}

void lc_pair_group_scale_by_samples(const struct lc_pair_group *group,
                                    struct lc_function_cache *caches, struct lc_arena *arena) {
  const struct lc_pair *pair = group->primary->pair;
  struct lc_side_summary *sides = group->comparison->sides;
  if (!isnan(pair->ratio) || !(pair->seconds[LC_SIDE_BASE] * pair->seconds[LC_SIDE_NEW] > 0))
    return;
  LC_EACH_SIDE (side) {
    if (!isnan(sides[side].cost.cycles) || !lc_member_runs(group->primary, side))
      continue;
    struct lc_side_summary own = summarize_by_binary_iteration(&caches[side], group, side, arena);
    if (!own.is_scaled)
      continue;
    enum lc_side other = lc_side_other(side);
    double cycles = sides[other].cost.cycles * pair->seconds[side] / pair->seconds[other];
    double factor = fmax(1, round(own.cost.cycles / cycles)); // 1 if neither side has one
    own.cost = lc_summary_scaled(&own.cost, 1 / factor, arena);
    own.cost.loop_factor *= factor;
    own.cost.traits.of[LC_TRAIT_FACTOR] *= factor;
    own.cost.traits.of[LC_TRAIT_UNROLL] *= factor;
    lc_side_list_hottest(&own, false, arena);
    sides[side] = own;
    group->comparison->is_open_ended = true;
  }
}

// A sample lands on the instruction after the one that kept the core waiting.
void lc_side_note_samples(struct lc_side_summary *side, const struct lc_profile_module *profile) {
  LC_SCRATCH(scratch);
  struct lc_map counted = {0}; // for each address, the marks that its samples have gone to
  LC_EACH (marked, side->traces) {
    const struct lc_trace *trace = marked->weighted.trace;
    for (size_t at = 0; profile && at < trace->count; at++) {
      uint64_t next = trace->items[(at + 1) % trace->count].insn->address;
      double seconds = lc_samples_within(&profile->samples, next, next + 1).seconds;
      if (!(seconds > 0))
        continue;
      uint32_t *done = lc_map_get(&scratch, &counted, &next, sizeof next, sizeof *done);
      for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
        side->sampled.of[trait] += (marked->marks[at] & ~*done) >> trait & 1 ? seconds : 0;
      *done |= marked->marks[at];
    }
  }
}
