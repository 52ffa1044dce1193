// An instruction waits for the old value of its destination, as cvtsi2sd does for the upper lanes.
#include "advice/rules/rule.h"

static void break_false_dependencies(const struct lc_rule_context *context,
                                     struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    lc_edit_break_false_dependency(&context->editor, traced);
}

static struct lc_finding advise(const struct lc_rule_context *context) {
  if (!lc_is_limited_by_recurrence(context, LC_RECURRENCE_FALSE_DEPENDENCY))
    return LC_NO_FINDING;
  const struct lc_insn *insn = context->trace->items[context->timing->chain_kind_insn].insn;
  const char *level = lc_producer_flag_value(&context->build.producer, "-O");
  bool saves_space = level && (*level == 's' || *level == 'z');
  const char *by_hand = "zero that destination first, with an intrinsic or a compiler that does";
  return (struct lc_finding){
      .change = saves_space ? lc_ask_number(context, LC_REQUEST_LEVEL, 2) : LC_BY_HAND(by_hand),
      .reason =
          LC_SAY(context, "%s waits for the old value of its destination, which it does not need.",
                 insn->mnemonic),
      .gain = insn->merges ? lc_gain_by_edit(context, break_false_dependencies)
                           : lc_gain_by_independence(context, 1),
      .is_upper_bound = true};
}

const struct lc_finding_rule lc_rule_false_dependency = {"false-dependency", .advise = advise,
                                                         .explains = LC_RULE_BIT(FEW_FMAS) |
                                                                     LC_RULE_BIT(NARROW_VECTORS)};
