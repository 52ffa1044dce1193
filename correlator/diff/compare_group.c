#include "diff/compare_group.h"

#include "diff/function_pair.h"
#include "diff/ranking.h"
#include "diff/sampled_side.h"
#include "diff/slow_function.h"
#include "diff/time.h"
#include "diff/trip_inference.h"
#include "diff/verdict.h"

#include <math.h>

static struct lc_source_work work_of(struct lc_function_cache *cache,
                                     const struct lc_source_loop_result *loop) {
  if (loop && loop->comparable)
    return loop->comparable->work;
  const struct lc_decoded_function *function =
      loop && !loop->is_function ? lc_function_cache_get(cache, loop) : NULL;
  if (!function)
    return (struct lc_source_work){0};
  return lc_source_work_of(&function->match, function->match.instances.items[loop->instance_index]);
}

// Vectors across its iterations need shuffles to gather an inner loop's elements, and a scalar loop
// for the rest. With neither, any vectors are the inner loop's.
static bool is_left_scalar(const struct lc_source_loop_result *loop) {
  const struct lc_loop_result *main = lc_widest_main(loop);
  if (!main || main->shape.vector_width <= 1)
    return main;
  LC_EACH (binary_loop, loop->loops)
    if (!(*binary_loop)->shape.is_packed)
      return false;
  return !main->cost.mix.shuffles;
}

// If the loop around was left as it was, and one that is unrolled on both sides was packed
// otherwise, the change is that one's.
static void reconsider_primary(struct lc_pair_group *group) {
  if (!is_left_scalar(group->primary->pair->base) || !is_left_scalar(group->primary->pair->new))
    return;
  LC_EACH (member, group->members) {
    if (lc_member_runs(*member, LC_SIDE_BASE) || lc_member_runs(*member, LC_SIDE_NEW))
      continue;
    double before = (*member)->work[LC_SIDE_BASE].lanes, after = (*member)->work[LC_SIDE_NEW].lanes;
    if (before > 0 && after > 0 && (before == 1) != (after == 1))
      group->primary = *member;
  }
}

// After an interchange, the binary loops may keep the lines that they had. Their strides tell.
static bool strides_otherwise(const struct lc_side_summary *base,
                              const struct lc_side_summary *new) {
  if (base->member != new->member || !base->cost.is_loop || !new->cost.is_loop ||
      !base->member->around[LC_SIDE_BASE] || !base->member->around[LC_SIDE_NEW])
    return false;
  double smaller = fmin(base->cost.max_advance, new->cost.max_advance);
  return smaller > 0 && fmax(base->cost.max_advance, new->cost.max_advance) >= 8 * smaller &&
         base->cost.traits.of[LC_TRAIT_STRIDED_ACCESSES] !=
             new->cost.traits.of[LC_TRAIT_STRIDED_ACCESSES];
}

static bool may_flip(const struct lc_pair_group *group) {
  const struct lc_side_summary *sides = group->comparison->sides;
  if (group->primary->pair->verdict == LC_VERDICT_UNKNOWN ||
      lc_member_trip_count(group->primary, LC_SIDE_NEW) ||
      sides[LC_SIDE_BASE].cost.loop_factor == sides[LC_SIDE_NEW].cost.loop_factor)
    return false;
  // Entries are taken to overlap, but loads that wait for stores do not.
  LC_EACH_SIDE (side)
    if (!lc_member_runs(group->primary, side) || !sides[side].traces.count ||
        sides[side].inner_cycles > 0 || sides[side].hidden.high > 0 ||
        sides[side].cost.traits.of[LC_TRAIT_BLOCKED_LOADS] > 0)
      return false;
  return true;
}

// The worst trip counts for a wide loop are just short of a multiple of its factor.
static void find_flip(const struct lc_pair_group *group, struct lc_function_cache *caches) {
  const struct lc_side_summary *sides = group->comparison->sides;
  struct lc_pair *pair = group->primary->pair;
  double factor = fmax(sides[LC_SIDE_BASE].cost.loop_factor, sides[LC_SIDE_NEW].cost.loop_factor);
  for (uint64_t limit = 8 * (uint64_t)factor; limit > 2; limit /= 2) {
    double cycles[LC_SIDE_COUNT];
    LC_EACH_SIDE (side)
      cycles[side] = lc_side_cycles_at(&caches[side], group, side, limit - 1);
    // Short entries are modelled less exactly than the steady state, so it takes some 20%.
    enum lc_verdict verdict = lc_verdict_of(pow(cycles[LC_SIDE_NEW] / cycles[LC_SIDE_BASE], 0.25));
    if (verdict != pair->verdict &&
        (verdict == LC_VERDICT_SLOWER || verdict == LC_VERDICT_FASTER)) {
      pair->flip_trip_count = limit - 1;
      pair->flipped_verdict = verdict;
      return;
    }
  }
}

void lc_pair_group_compare(struct lc_pair_group *group, struct lc_function_cache *caches,
                           struct lc_arena *arena) {
  LC_EACH (member, group->members) {
    LC_EACH_SIDE (side)
      (*member)->work[side] = work_of(&caches[side], lc_member_loop(*member, side));
    lc_member_infer_trips(*member, arena);
  }
  reconsider_primary(group);
  lc_pair_group_note_time(group);

  struct lc_comparison *comparison = group->comparison = LC_NEW(arena, struct lc_comparison, 1);
  struct lc_side_summary *sides = comparison->sides;
  if (lc_pair_is_function(group->primary->pair))
    lc_function_pair_summarize(group, caches, arena);
  else
    LC_EACH_SIDE (side)
      sides[side] = lc_summarize_side(&caches[side], group, side, arena);
  LC_EACH_SIDE (side)
    lc_side_list_hottest(&sides[side], lc_pair_is_function(group->primary->pair), arena);
  group->is_reordered |= strides_otherwise(&sides[LC_SIDE_BASE], &sides[LC_SIDE_NEW]);
  comparison->memory = lc_group_memory_of(group, sides);

  lc_pair_group_judge(group, arena);
  if (may_flip(group))
    find_flip(group, caches);
  comparison->ranking = lc_rank_causes(group, arena);
  lc_pair_group_scale_by_samples(group, caches, arena);
  LC_EACH_SIDE (side)
    lc_side_note_samples(&sides[side], caches[side].context.profile);
  lc_pair_group_split_by_function(group, arena);
  LC_EACH_SIDE (side)
    sides[side].traces.count = 0;
}
