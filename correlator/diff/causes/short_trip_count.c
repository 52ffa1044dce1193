// The slower side leaves too much of a short loop to its tails and guards.
#include "diff/causes/rule.h"

// A search that was vectorized and then fully unrolled still leaves when it has found its element.
static bool leaves_first_vector(const struct lc_gap *gap) {
  return gap->slow_side->is_unrolled && LC_SLOW(VECTOR_WIDTH) > gap->trips &&
         LC_SLOW(VECTOR_WIDTH) > LC_FAST(VECTOR_WIDTH) &&
         !lc_pair_loop(gap->pair, gap->slower)->has_constant_trip_count &&
         !gap->group->primary->inferred_trips.count;
}

static bool loses_on_entries(const struct lc_gap *gap) {
  if (leaves_first_vector(gap))
    return true;
  return !gap->slow_side->is_unrolled && !gap->fast_side->is_unrolled &&
         !lc_cause_runtime_check_fallback.applies(gap) &&
         gap->slow->cycles > 1.05 * gap->slow->steady_cycles &&
         (LC_SLOW(LEFT_OVER) > LC_FAST(LEFT_OVER) ||
          gap->slow->loop_factor > gap->fast->loop_factor ||
          gap->slow->loop_width > gap->fast->loop_width);
}

static void reach_steady_state(const struct lc_gap *gap, struct lc_ablation *ablation) {
  if (leaves_first_vector(gap))
    lc_ablate_whole_gap(gap, ablation);
  else
    ablation->saved_cycles += (gap->slow->cycles - gap->slow->steady_cycles) -
                              (gap->fast->cycles - gap->fast->steady_cycles);
}

static const char *describe(const struct lc_gap *gap) {
  if (leaves_first_vector(gap))
    return lc_gap_printf(gap,
                         "It leaves after about %.0f iterations, but the %s build tests %.0f at a "
                         "time, and then has to find the lane",
                         gap->trips, gap->slow_name, LC_SLOW(VECTOR_WIDTH));
  const char *text = lc_gap_printf(
      gap, "At about %.0f iterations, the %s build's main loop takes them %.0f at a time",
      gap->trips, gap->slow_name, gap->slow->loop_factor);
  if (LC_SLOW(LEFT_OVER) > LC_FAST(LEFT_OVER))
    text = lc_gap_printf(gap, "%s and leaves %.0f%% to scalar code, against %.0f%%", text,
                         100 * LC_SLOW(LEFT_OVER), 100 * LC_FAST(LEFT_OVER));
  return lc_gap_printf(gap, "%s; a long loop would take %.2f cycles per iteration, not %.2f", text,
                       gap->slow->steady_cycles, gap->slow->cycles);
}

const struct lc_cause_rule lc_cause_short_trip_count = {
    .name = "short-trip-count",
    .applies = loses_on_entries,
    .ablate = reach_steady_state,
    .explains = ~LC_ENTRY_CAUSES,
    .trait = LC_TRAIT_LEFT_OVER,
    .describe = describe,
    .experiments = {{LC_LOWER(FACTOR, INTERLEAVE), .argument = "1",
                     .conditions = LC_CLANG_ONLY | LC_FOR_SLOWER},
                    {LC_LOWER(FACTOR, ONE_VECTOR_OF_WIDTH), .number = LC_OTHER_WIDTH,
                     .conditions = LC_CLANG_ONLY | LC_FOR_SLOWER},
                    {LC_LOWER(LEFT_OVER, EPILOGUE_WIDTH), .number = LC_HALF_WIDTH,
                     .conditions = LC_CLANG_ONLY},
                    {LC_LOWER(FACTOR, PREFER_BITS), .argument = "128"},
                    {LC_LOWER(FACTOR, NO_UNROLLER)},
                    {LC_LOWER(FACTOR, NO_VECTORIZERS)},
                    {LC_RAISE(LEFT_OVER, NO_VECTOR_EPILOGUE)}},
};
