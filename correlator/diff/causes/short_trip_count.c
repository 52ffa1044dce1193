// The slower side leaves too much of a short loop to its tails and guards.
#include "diff/causes/evidence.h"

static bool loses_on_entries(const struct lc_gap *gap) {
  return !gap->slow_side->is_unrolled && !gap->fast_side->is_unrolled &&
         !lc_cause_runtime_check_fallback.applies(gap) &&
         gap->slow->cycles > 1.05 * gap->slow->steady_cycles &&
         (LC_SLOW(LEFT_OVER) > LC_FAST(LEFT_OVER) ||
          gap->slow->loop_factor > gap->fast->loop_factor);
}

static void reach_steady_state(const struct lc_gap *gap, struct lc_ablation *ablation) {
  ablation->saved_cycles += (gap->slow->cycles - gap->slow->steady_cycles) -
                            (gap->fast->cycles - gap->fast->steady_cycles);
}

static const char *describe(const struct lc_gap *gap, struct lc_arena *arena) {
  const char *text = lc_arena_printf(
      arena, "At about %.0f iterations, the %s build's main loop takes them %.0f at a time",
      lc_member_trips(gap->group->primary, gap->slower), lc_slow_name(gap), gap->slow->loop_factor);
  if (LC_SLOW(LEFT_OVER) > LC_FAST(LEFT_OVER))
    text = lc_arena_printf(arena, "%s and leaves %.0f%% to scalar code, against %.0f%%", text,
                           100 * LC_SLOW(LEFT_OVER), 100 * LC_FAST(LEFT_OVER));
  return lc_arena_printf(arena, "%s; a long loop would take %.2f cycles per iteration, not %.2f",
                         text, gap->slow->steady_cycles, gap->slow->cycles);
}

static const struct lc_experiment_rule experiments[] = {
    {LC_LOWER(FACTOR), .request = LC_REQUEST_INTERLEAVE, .argument = "1",
     .conditions = LC_CLANG_ONLY | LC_FOR_SLOWER},
    {LC_LOWER(FACTOR), .request = LC_REQUEST_ONE_VECTOR_OF_WIDTH, .number = LC_OTHER_WIDTH,
     .conditions = LC_CLANG_ONLY | LC_FOR_SLOWER},
    {LC_LOWER(LEFT_OVER), .request = LC_REQUEST_EPILOGUE_WIDTH, .number = LC_HALF_WIDTH,
     .conditions = LC_CLANG_ONLY},
    {LC_LOWER(FACTOR), .request = LC_REQUEST_PREFER_BITS, .argument = "128"},
    {LC_LOWER(FACTOR), .request = LC_REQUEST_NO_UNROLLER},
    {LC_LOWER(FACTOR), .request = LC_REQUEST_NO_VECTORIZERS},
    {LC_RAISE(LEFT_OVER), .request = LC_REQUEST_NO_VECTOR_EPILOGUE},
    {0},
};

const struct lc_cause_rule lc_cause_short_trip_count = {
    .name = "short-trip-count",
    .applies = loses_on_entries,
    .ablate = reach_steady_state,
    .explains = ~LC_ENTRY_CAUSES,
    .trait = LC_TRAIT_LEFT_OVER,
    .describe = describe,
    .experiments = experiments,
};
