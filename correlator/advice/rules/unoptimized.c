// The loop was built without optimization. No other advice is worth giving until that is changed.
#include "advice/rules/rule.h"

// Without flags to go by: only unoptimized code compares its counter in memory, and keeps nothing
// in registers from one iteration to the next.
static bool looks_unoptimized(const struct lc_rule_context *context) {
  const struct lc_metrics *metrics = &context->metrics;
  return metrics->stack_stores > 0 && metrics->stack_loads >= 0.6 * metrics->loads &&
         metrics->stack_loads >= 0.3 * metrics->instructions && metrics->general_registers <= 5;
}

static struct lc_finding advise(const struct lc_rule_context *context) {
  const char *level = lc_producer_flag_value(&context->build.producer, "-O");
  bool has_flags = lc_producer_flag_value(&context->build.producer, "-m") &&
                   !lc_producer_flag_value(&context->build.producer, "-fltrans");
  if (level ? !lc_text_equal(level, "0") : !has_flags && !looks_unoptimized(context))
    return LC_NO_FINDING;
  double gain = context->metrics.calls > 0 ? NAN : lc_gain_by_edit(context, lc_promote_spills);
  return (struct lc_finding){
      .change = lc_ask_number(context, LC_REQUEST_LEVEL, 3),
      .reason = gain > LC_MIN_GAIN
                    ? "It was built without optimization. The gain is that of registers alone."
                    : "It was built without optimization.",
      .gain = gain > LC_MIN_GAIN ? gain : NAN};
}

const struct lc_finding_rule lc_rule_unoptimized = {"unoptimized", .advise = advise,
                                                    .accepts = LC_OUTER_LOOPS | LC_CALLS,
                                                    .explains = ~LC_RULE_BIT(UNOPTIMIZED)};
