// The slower side does the same work with more or slower instructions. That is the gap which is
// left when all that the other causes are about is taken out.
#include "base/text.h"
#include "diff/causes/shapes.h"

#include <math.h>
#include <string.h>

enum { MAX_MNEMONICS = 5 };

static bool is_as_wide(const struct lc_gap *gap) {
  return !lc_gap_is_narrower(gap) && (LC_HAS_MORE(MICRO_OPS) || !LC_HAS_MORE(MISALIGNED_ACCESSES));
}

static void ablate(const struct lc_gap *gap, struct lc_ablation *ablation) {
  struct lc_ablation others = {.chains = ~0U, .control = true, .stalls = true};
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
    others = lc_ablation_union(others, lc_cause_rules[kind]->removes);
  others.saved_cycles = ablation->saved_cycles;
  ablation->saved_cycles += lc_gap_cycles(gap, &others);
}

// Shuffles that come with more arithmetic on the same vectors stand in for an instruction.
static lc_cause_set explains(const struct lc_gap *gap) {
  bool computes_more = gap->slow->vector_bits == gap->fast->vector_bits && LC_HAS_MORE(ARITHMETIC);
  return computes_more ? LC_CAUSE_BIT(SHUFFLE_OVERHEAD) : 0;
}

// The same work in as many instructions differs in what they are, if the model sees the gap, or
// else in where they lie.
static enum lc_suspect_order suspicion(const struct lc_gap *gap) {
  if (LC_HAS_MORE(MICRO_OPS) || LC_HAS_MORE(STRING_INSNS))
    return LC_SUSPECT_MIDDLE;
  double change = fabs(LC_SLOW(MICRO_OPS) / LC_FAST(MICRO_OPS) - 1);
  if (isnan(LC_SLOW(MICRO_OPS)) || (change < 0.01 && !gap->is_accounted_for))
    return LC_SUSPECT_NEVER;
  return LC_SUSPECT_LAST_RESORT;
}

// Those that only `own` has; NULL if there are none.
static const char *mnemonics_of(const struct lc_side_summary *own,
                                const struct lc_side_summary *other, struct lc_arena *arena) {
  struct lc_strings names = {0};
  LC_EACH (insn, own->listing) {
    const char *name = lc_arena_strndup(arena, insn->text, strcspn(insn->text, " \t"));
    if (insn->marks & ~LC_MARK(CHAIN) && names.count < MAX_MNEMONICS &&
        !lc_side_has_mnemonic_of(other, name) && !lc_strings_contain(&names, name))
      LC_PUSH(arena, &names, name);
  }
  return names.count && other->listing.count ? lc_strings_join(arena, &names, ", ") : NULL;
}

static const char *describe(const struct lc_gap *gap) {
  if (isnan(gap->fast->cycles))
    return lc_gap_printf(
        gap, "The model has figures for the %s build's code, and none for the %s build's",
        gap->slow_name, gap->fast_name);
  if (LC_HAS_MORE(STRING_INSNS))
    return lc_gap_printf(gap, "%s; their microcode is slow to start",
                         lc_evidence_of_trait(gap, LC_TRAIT_STRING_INSNS, "`rep` instructions"));
  const char *text = lc_evidence_of_trait(gap, LC_TRAIT_MICRO_OPS, "micro-ops");
  if (gap->slow->loads > 1.2 * gap->fast->loads)
    text = lc_gap_printf(gap, "%s, and %.3g loads, against %.3g", text, gap->slow->loads,
                         gap->fast->loads);
  const char *gained = mnemonics_of(gap->slow_side, gap->fast_side, gap->arena);
  const char *lost = mnemonics_of(gap->fast_side, gap->slow_side, gap->arena);
  if (gained)
    text = lc_gap_printf(gap, "%s, with %s", text, gained);
  if (gained && lost)
    text = lc_gap_printf(gap, "%s in place of %s", text, lost);
  return lc_evidence_with_limit(gap, text);
}

const struct lc_cause_rule lc_cause_instruction_selection = {
    .name = "instruction-selection",
    .applies = is_as_wide,
    .ablate = ablate,
    .explains_too = explains,
    // Shuffles and arithmetic take the same ports, so neither has the whole share.
    .root_share = 0.45,
    .is_symptom = true,
    .suspicion = suspicion,
    .trait = LC_TRAIT_ARITHMETIC,
    .describe = describe,
    .experiments = {{LC_LOWER(STRING_INSNS, NO_STRING_INSNS)},
                    {LC_LOWER(MICRO_OPS, TUNE_GENERIC)},
                    {LC_LOWER(MICRO_OPS, WRAP)},
                    {LC_LOWER(MICRO_OPS, HOST_CPU)},
                    {LC_LOWER(MICRO_OPS, FINITE_MATH), .conditions = LC_CHANGES_RESULTS}},
};
