#include "diff/causes/evidence.h"

#include <math.h>
#include <string.h>

const char *lc_slow_name(const struct lc_gap *gap) {
  return lc_side_name(gap->slower);
}

const char *lc_fast_name(const struct lc_gap *gap) {
  return lc_side_name(lc_side_other(gap->slower));
}

const char *lc_evidence_of_trait(const struct lc_gap *gap, enum lc_trait trait, const char *noun,
                                 struct lc_arena *arena) {
  double slow = gap->slow->traits.of[trait], fast = gap->fast->traits.of[trait];
  if (isnan(slow) || isnan(fast))
    return lc_arena_printf(arena, "The %s build takes %.2f cycles per iteration, against %.2f",
                           lc_slow_name(gap), gap->slow->cycles, gap->fast->cycles);
  return lc_arena_printf(arena, "The %s build has %.3g %s per iteration, against %.3g",
                         lc_slow_name(gap), slow, noun, fast);
}

const char *lc_evidence_with_limit(const struct lc_gap *gap, const char *start,
                                   struct lc_arena *arena) {
  if (!gap->slow->limit)
    return start;
  return lc_arena_printf(arena, "%s; it is limited by %s", start, gap->slow->limit);
}

bool lc_side_has_mnemonic_of(const struct lc_side_summary *side, const char *text) {
  size_t length = strcspn(text, " \t");
  LC_EACH (insn, side->listing)
    if (strcspn(insn->text, " \t") == length && strncmp(insn->text, text, length) == 0)
      return true;
  return false;
}
