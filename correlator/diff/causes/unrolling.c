// The slower side is unrolled more, and stalls or spills; or less, and pays for its loop control.
#include "diff/causes/shapes.h"

#include <math.h>

// A body across this many cache lines no longer fits a micro-op cache.
enum { OP_CACHE_LINES = 256 };

static bool is_unrolled_more(const struct lc_gap *gap) {
  return LC_SLOW(UNROLL) >= 1.5 * LC_FAST(UNROLL) && LC_SLOW(FACTOR) > LC_FAST(FACTOR);
}

static bool is_unrolled_less(const struct lc_gap *gap) {
  return LC_FAST(UNROLL) >= 1.5 * LC_SLOW(UNROLL) && LC_FAST(FACTOR) > LC_SLOW(FACTOR);
}

static bool is_unrolled_otherwise(const struct lc_gap *gap) {
  return !gap->slow_side->is_library_call && !gap->fast_side->is_library_call &&
         (lc_gap_unrolling_decided_width(gap) || is_unrolled_more(gap) || is_unrolled_less(gap));
}

static void ablate(const struct lc_gap *gap, struct lc_ablation *ablation) {
  if (lc_gap_unrolling_decided_width(gap)) {
    lc_ablate_whole_gap(gap, ablation);
  } else if (is_unrolled_more(gap)) {
    ablation->marks |= LC_MARK(STACK_ACCESSES) | LC_MARK(RELOADS);
    ablation->stalls = true;
  } else {
    ablation->control = true;
  }
}

static lc_cause_set explains(const struct lc_gap *gap) {
  if (lc_gap_unrolling_decided_width(gap))
    return LC_WIDTH_CAUSES | LC_CORE_SYMPTOMS | LC_DATA_MOVES | LC_CAUSE_BIT(ALIGNMENT);
  if (LC_SLOW(UNROLL) > LC_FAST(UNROLL))
    return LC_CORE_SYMPTOMS | LC_DATA_MOVES;
  return LC_CAUSE_BIT(ALIGNMENT);
}

static enum lc_suspect_order suspicion(const struct lc_gap *gap) {
  if (!is_unrolled_otherwise(gap))
    return LC_SUSPECT_NEVER;
  bool is_too_large = LC_SLOW(UNROLL) >= LC_FAST(UNROLL) && LC_SLOW(CODE_LINES) >= OP_CACHE_LINES;
  return is_too_large ? LC_SUSPECT_EARLY : LC_SUSPECT_MIDDLE;
}

static const char *describe_factors(const struct lc_gap *gap) {
  if (gap->slow_side->is_unrolled == gap->fast_side->is_unrolled)
    return lc_gap_printf(gap, "The %s build unrolls by %.3g, against %.3g", gap->slow_name,
                         LC_SLOW(UNROLL), LC_FAST(UNROLL));
  const char *name = gap->slow_side->is_unrolled ? gap->slow_name : gap->fast_name;
  if (gap->pair->base->has_measured_trip_count || gap->pair->new->has_measured_trip_count)
    return lc_gap_printf(gap,
                         "Only the %s build unrolls it fully, and it runs about %.0f iterations",
                         name, gap->trips);
  return lc_gap_printf(gap, "Only the %s build unrolls all %.0f iterations", name, gap->trips);
}

static const char *describe(const struct lc_gap *gap) {
  const char *text = describe_factors(gap);
  if (LC_SLOW(STALLS) > LC_FAST(STALLS) + 0.05 * gap->slow->cycles && gap->slow->stall_resource)
    text = lc_gap_printf(gap,
                         "%s; it stalls for %.2f cycles per iteration, against %.2f, "
                         "with the %s full",
                         text, LC_SLOW(STALLS), LC_FAST(STALLS), gap->slow->stall_resource);
  else if (!isnan(LC_SLOW(MICRO_OPS) + LC_FAST(MICRO_OPS)))
    text = lc_gap_printf(gap, "%s; the %s build runs %.3g micro-ops per iteration, against %.3g",
                         text, gap->slow_name, LC_SLOW(MICRO_OPS), LC_FAST(MICRO_OPS));
  if (LC_SLOW(STACK_ACCESSES) > LC_FAST(STACK_ACCESSES))
    text = lc_gap_printf(gap, "%s, and has %.3g stack accesses, against %.3g", text,
                         LC_SLOW(STACK_ACCESSES), LC_FAST(STACK_ACCESSES));
  return text;
}

const struct lc_cause_rule lc_cause_unrolling = {
    .name = "unrolling",
    .applies = is_unrolled_otherwise,
    .ablate = ablate,
    .explains_too = explains,
    .suspicion = suspicion,
    .trait = LC_TRAIT_UNROLL,
    .describe = describe,
    .experiments = {{LC_LOWER(UNROLL, ONE_BODY)},
                    {LC_LOWER(UNROLL, NO_UNROLLER)},
                    {LC_LOWER(UNROLL, NO_COMPLETE_PEELING), .conditions = LC_GCC_ONLY},
                    {LC_RAISE(UNROLL, UNROLL_COUNT), .number = LC_OTHER_UNROLL},
                    {LC_RAISE(UNROLL, INTERLEAVE), .number = LC_OTHER_UNROLL,
                     .conditions = LC_CLANG_ONLY},
                    {LC_RAISE(UNROLL, UNROLLER)}},
};
