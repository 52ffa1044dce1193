// The slower side has misaligned vector accesses, or code across more cache lines.
#include "diff/causes/rule.h"

#include <math.h>

static bool moves_wider_unaligned(const struct lc_gap *gap) {
  return gap->slow->has_wide_unaligned_access && gap->slow->vector_bits > gap->fast->vector_bits;
}

static enum lc_suspect_order suspicion(const struct lc_gap *gap) {
  if (LC_HAS_MORE(MISALIGNED_ACCESSES) || moves_wider_unaligned(gap))
    return LC_SUSPECT_EARLY;
  if (LC_SLOW(CODE_LINES) > LC_FAST(CODE_LINES) &&
      gap->pair->measured.verdict != LC_VERDICT_UNKNOWN)
    return LC_SUSPECT_LATE;
  if (isnan(LC_SLOW(CODE_LINES)) ||
      lc_cause_instruction_selection.suspicion(gap) != LC_SUSPECT_NEVER)
    return LC_SUSPECT_NEVER;
  return LC_SUSPECT_LAST_RESORT;
}

static const char *describe(const struct lc_gap *gap) {
  if (LC_SLOW(MISALIGNED_ACCESSES) > LC_FAST(MISALIGNED_ACCESSES))
    return lc_evidence_of_trait(gap, LC_TRAIT_MISALIGNED_ACCESSES, "misaligned vector accesses");
  if (moves_wider_unaligned(gap))
    return lc_gap_printf(gap,
                         "The %s build moves %.0f bytes at once, so its accesses cross more "
                         "cache lines if the data is not aligned to that",
                         gap->slow_name, gap->slow->vector_bits / 8);
  return lc_gap_printf(gap,
                       "The %s build's loop lies across %.0f cache lines of code, against %.0f",
                       gap->slow_name, LC_SLOW(CODE_LINES), LC_FAST(CODE_LINES));
}

const struct lc_cause_rule lc_cause_alignment = {
    .name = "alignment",
    .removes = {.marks = LC_MARK(MISALIGNED_ACCESSES)},
    .is_symptom = true,
    .suspicion = suspicion,
    .trait = LC_TRAIT_MISALIGNED_ACCESSES,
    .describe = describe,
    .experiments = {{LC_LOWER(CODE_LINES, ALIGN_LOOPS)},
                    {LC_LOWER(CODE_LINES, ALIGN_FUNCTIONS)},
                    {LC_RAISE(CODE_LINES, UNALIGN_LOOPS)},
                    {LC_LOWER(MISALIGNED_ACCESSES, PREFER_BITS), .argument = "128"}},
};
