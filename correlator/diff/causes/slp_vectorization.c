// One side packs like statements into vectors, and the other does not. That can hurt, by a longer
// chain, shuffles or a blocked load, or its loss can. Either way the effect is a cause of its own,
// which has the share.
#include "diff/causes/rule.h"

// Whether it has remarks, and one of them says that SLP packed something.
static enum lc_tristate slp_by_remarks(const struct lc_gap *gap, enum lc_side side) {
  const struct lc_decisions *decisions = &lc_pair_loop(gap->pair, side)->decisions;
  LC_EACH (decision, *decisions)
    if (decision->kind == LC_DECISION_SLP && decision->applied)
      return LC_YES;
  return decisions->count ? LC_NO : LC_UNKNOWN;
}

// The loop vectorizer leaves straight code too, where its loop is then unrolled fully.
static bool was_unrolled_from_vector_loop(const struct lc_gap *gap, enum lc_side side) {
  if (gap->group->comparison->sides[side].cost.loop_width > 1 ||
      slp_by_remarks(gap, side) == LC_YES)
    return false;
  LC_EACH (decision, lc_pair_loop(gap->pair, side)->decisions)
    if (decision->kind == LC_DECISION_VECTORIZED && decision->applied && decision->width > 1)
      return true;
  return false;
}

// Vector types in the source give both sides packed instructions, in numbers that differ a little.
// In a loop that the loop vectorizer took too, only remarks tell of SLP.
static bool packs_alone(const struct lc_gap *gap, enum lc_side side) {
  const struct lc_side_summary *sides = gap->group->comparison->sides;
  enum lc_side other = lc_side_other(side);
  if (was_unrolled_from_vector_loop(gap, side))
    return false;
  if (sides[side].cost.loop_width > 1 && sides[other].cost.loop_width > 1 &&
      slp_by_remarks(gap, side) == LC_YES && slp_by_remarks(gap, other) == LC_NO)
    return true;
  return sides[side].cost.traits.of[LC_TRAIT_SLP] > 2 * sides[other].cost.traits.of[LC_TRAIT_SLP];
}

// A side that the loop vectorizer took has not lost anything to one that SLP took instead.
static bool was_lost(const struct lc_gap *gap) {
  return packs_alone(gap, lc_side_other(gap->slower)) &&
         (gap->slow->loop_width <= gap->fast->loop_width || LC_SLOW(SLP) > 0);
}

static enum lc_suspect_order suspicion(const struct lc_gap *gap) {
  bool differs = packs_alone(gap, gap->slower) || was_lost(gap);
  return differs ? LC_SUSPECT_TRANSFORMATION : LC_SUSPECT_NEVER;
}

static const char *remark_on(const struct lc_gap *gap, enum lc_side side) {
  const struct lc_source_loop_result *function = gap->pair->sides[side].slow_function;
  const struct lc_module *module =
      (side == LC_SIDE_BASE ? gap->group->diff->base : gap->group->diff->new)->module;
  struct lc_decisions decisions = {0};
  if (function && (lc_pair_is_function(gap->pair) || lc_pair_slow_callee(gap->pair)))
    decisions = lc_catalog_decisions_in(
        module->catalog, lc_module_unit_of(module, function->function_index),
        lc_image_functions(module->image)->items[function->function_index].symbol, gap->arena);
  LC_EACH (member, gap->group->members)
    if (lc_member_loop(*member, side))
      LC_EACH (decision, lc_member_loop(*member, side)->decisions)
        LC_PUSH(gap->arena, &decisions, *decision);
  LC_EACH (decision, decisions)
    if (decision->kind == LC_DECISION_SLP && decision->applied)
      return lc_gap_printf(gap, "; a remark at line %u confirms it", decision->at.line);
  return "";
}

static const char *describe(const struct lc_gap *gap) {
  enum lc_side side = was_lost(gap) ? lc_side_other(gap->slower) : gap->slower;
  const struct lc_side_summary *sides = gap->group->comparison->sides;
  if (!(sides[side].cost.traits.of[LC_TRAIT_SLP] > 0))
    return lc_gap_printf(gap,
                         "The %s build also packs like statements within the vectorized loop%s",
                         lc_side_name(side), remark_on(gap, side));
  return lc_gap_printf(
      gap,
      "The %s build packs like statements into vectors: %.3g such instructions "
      "per %s, against %.3g%s",
      lc_side_name(side), sides[side].cost.traits.of[LC_TRAIT_SLP], lc_pair_unit(gap->pair),
      sides[lc_side_other(side)].cost.traits.of[LC_TRAIT_SLP], remark_on(gap, side));
}

const struct lc_cause_rule lc_cause_slp_vectorization = {
    .name = "slp-vectorization",
    .explains = LC_WIDTH_CAUSES | LC_CORE_SYMPTOMS | LC_DATA_MOVES |
                LC_CAUSE_BIT(STORE_FORWARDING) | LC_CAUSE_BIT(GATHER_SCATTER) |
                LC_CAUSE_BIT(DIVISION) | LC_CAUSE_BIT(ALIGNMENT),
    .suspicion = suspicion,
    .trait = LC_TRAIT_SLP,
    .describe = describe,
    .experiments = {{LC_LOWER(SLP, NO_SLP_VECTORIZER)},
                    {LC_LOWER(SHUFFLES, NO_SLP_VECTORIZER), .conditions = LC_IF_VECTORIZED}},
};
