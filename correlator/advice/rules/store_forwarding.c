// A load overlaps only part of a recent store, so store-to-load forwarding fails.
#include "advice/rules/rule.h"

static struct lc_finding advise(const struct lc_rule_context *context) {
  if (!lc_is_limited_by_recurrence(context, LC_RECURRENCE_FAILED_FORWARDING))
    return LC_NO_FINDING;
  const struct lc_insn *load = context->trace->items[context->timing->chain_kind_insn].insn;
  struct lc_build_change change = lc_ask(context, LC_REQUEST_KEEP_SCALAR);
  if (context->shape->vector_width <= 1 || lc_build_change_is_empty(change))
    change = LC_BY_HAND("write the value whole, or read it in the pieces that were written");
  return (struct lc_finding){
      .change = change,
      .reason = LC_SAY(context,
                       "A load of %u bytes overlaps only part of a recent store, and waits "
                       "until that reaches the cache.",
                       load->access.bytes),
      .gain = lc_gain_by_independence(context, LC_MAX(context->shape->vector_width, 1)),
      .is_upper_bound = true};
}

const struct lc_finding_rule lc_rule_store_forwarding = {"store-forwarding", .advise = advise,
                                                         .explains = LC_RULE_BIT(RELOAD)};
