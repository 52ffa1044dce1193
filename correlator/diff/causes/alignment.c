// The slower side has misaligned vector accesses, or code across more cache lines.
#include "diff/causes/evidence.h"

#include <math.h>

static bool is_misaligned_more(const struct lc_gap *gap) {
  return LC_HAS_MORE(MISALIGNED_ACCESSES);
}

static bool moves_wider_unaligned(const struct lc_gap *gap) {
  return gap->slow->has_wide_unaligned_access && gap->slow->vector_bits > gap->fast->vector_bits;
}

static enum lc_suspicion suspicion(const struct lc_gap *gap) {
  if (is_misaligned_more(gap) || moves_wider_unaligned(gap))
    return LC_SUSPICION_LIKELY;
  if (LC_SLOW(CODE_LINES) > LC_FAST(CODE_LINES) &&
      gap->pair->measured.verdict != LC_VERDICT_UNKNOWN)
    return LC_SUSPICION_REMOTE;
  return lc_cause_instruction_selection.suspicion(gap) == LC_SUSPICION_NONE &&
                 !isnan(LC_SLOW(CODE_LINES))
             ? LC_SUSPICION_LAST_RESORT
             : LC_SUSPICION_NONE;
}

static const char *describe(const struct lc_gap *gap, struct lc_arena *arena) {
  if (LC_SLOW(MISALIGNED_ACCESSES) > LC_FAST(MISALIGNED_ACCESSES))
    return lc_evidence_of_trait(gap, LC_TRAIT_MISALIGNED_ACCESSES, "misaligned vector accesses",
                                arena);
  if (moves_wider_unaligned(gap))
    return lc_arena_printf(arena,
                           "The %s build moves %.0f bytes at once, so its accesses cross more "
                           "cache lines if the data is not aligned to that",
                           lc_slow_name(gap), gap->slow->vector_bits / 8);
  return lc_arena_printf(arena,
                         "The %s build's loop lies across %.0f cache lines of code, against %.0f",
                         lc_slow_name(gap), LC_SLOW(CODE_LINES), LC_FAST(CODE_LINES));
}

static const struct lc_experiment_rule experiments[] = {
    {LC_LOWER(CODE_LINES), .request = LC_REQUEST_ALIGN_LOOPS},
    {LC_LOWER(CODE_LINES), .request = LC_REQUEST_ALIGN_FUNCTIONS},
    {LC_RAISE(CODE_LINES), .request = LC_REQUEST_UNALIGN_LOOPS},
    {LC_LOWER(MISALIGNED_ACCESSES), .request = LC_REQUEST_PREFER_BITS, .argument = "128"},
    {0},
};

const struct lc_cause_rule lc_cause_alignment = {
    .name = "alignment",
    .applies = is_misaligned_more,
    .removes = {.marks = LC_MARK(MISALIGNED_ACCESSES)},
    .is_symptom = true,
    .suspicion = suspicion,
    .trait = LC_TRAIT_MISALIGNED_ACCESSES,
    .describe = describe,
    .experiments = experiments,
};
