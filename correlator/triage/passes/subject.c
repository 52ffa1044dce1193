// The slow code need not be in the loop's own function. So a side is judged by that function and by
// the ones that the loop calls. The pass is sought in the one in which the diff places the gap.
#include "triage/passes/subject.h"

#include "base/text.h"
#include "diff/changes.h"
#include "experiment/build/relink.h"

static struct lc_strings symbols_of(const struct lc_source_loop_result *loop,
                                    const struct lc_image *image, struct lc_arena *arena) {
  struct lc_strings symbols = {0};
  const struct lc_functions *functions = lc_image_functions(image);
  if (loop->function_index == LC_NO_INDEX || !functions->items[loop->function_index].symbol)
    return symbols;
  LC_PUSH(arena, &symbols, functions->items[loop->function_index].symbol);
  LC_EACH (binary, loop->loops)
    LC_EACH (call, (*binary)->cost.calls)
      if (call->is_own && call->counts && call->symbol &&
          !lc_strings_contain(&symbols, call->symbol))
        LC_PUSH(arena, &symbols, call->symbol);
  return symbols;
}

static struct lc_build_unit *unit_of(struct lc_variant *variant, uint32_t function) {
  struct lc_build_unit *unit = lc_build_unit_of(variant, function);
  if (!unit)
    return NULL;
  struct lc_error *refusal = lc_relink_check(unit);
  bool is_usable = !refusal && !lc_relink_has_other_copy(unit, function);
  lc_error_destroy(refusal);
  return is_usable ? unit : NULL;
}

static struct lc_error *describe(struct lc_subject *subject) {
  struct lc_arena *arena = subject->triage->workspace.arena;
  struct lc_variant *variant = subject->variant;
  const struct lc_image *image = variant->module.image;
  const struct lc_source_loop_result *slow = subject->pair->sides[subject->side].slow_function;
  subject->symbols = symbols_of(lc_pair_loop(subject->pair, subject->side), image, arena);
  subject->symbol = slow ? lc_image_functions(image)->items[slow->function_index].symbol : NULL;
  if (subject->symbol && !lc_strings_contain(&subject->symbols, subject->symbol))
    LC_PUSH(arena, &subject->symbols, subject->symbol);
  LC_TRY(lc_listing_of(image, &subject->symbols, arena, &subject->listing));
  if (!subject->symbol)
    return NULL;
  subject->build = lc_build_of_loop(&variant->result, slow, variant->command, arena);
  subject->unit = unit_of(variant, slow->function_index);
  subject->removals = lc_removals_of(&subject->build, variant->toolchain, arena);
  return NULL;
}

struct lc_error *lc_subjects_init(struct lc_subject subjects[LC_SIDE_COUNT],
                                  struct lc_triage *triage, const struct lc_pair *pair) {
  LC_EACH_SIDE (side)
    subjects[side] = (struct lc_subject){triage, pair, side, &triage->variants[side],
                                         .other = &subjects[lc_side_other(side)]};
  LC_EACH_SIDE (side)
    LC_TRY(describe(&subjects[side]));
  return NULL;
}
