// The loop accesses a loop-invariant address in every iteration, because its stores may alias it.
#include "advice/rules/rule.h"

static void hoist_accesses(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (lc_trace_insn_revisits_memory(traced))
      lc_edit_promote_to_register(&context->editor, traced);
}

static struct lc_finding advise(const struct lc_rule_context *context) {
  unsigned count = lc_count_insns(context, lc_trace_insn_revisits_memory);
  if (!count || context->metrics.stores == context->metrics.stack_stores)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = "copy what it reaches through pointers into local variables while it runs",
      .reason = LC_SAY(context,
                       "It has %s to the same place in every iteration, as its stores might "
                       "overlap that place.",
                       lc_counted(context, count, "access")),
      .caveat = "Only if they do not.",
      .gain = lc_gain_by_edit(context, hoist_accesses),
      .is_upper_bound = true};
}

const struct lc_finding_rule lc_rule_reload = {"reload", .advise = advise};
