// The loop spends its time on working out addresses.
#include "advice/rules/rule.h"

static struct lc_finding advise(const struct lc_rule_context *context) {
  const bool *found = lc_find_index_arithmetic(context, &context->body);
  unsigned count = 0;
  for (size_t at = 0; at < context->body.count; at++)
    count += found[at];
  if (count < 2)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = "index with one pointer-sized counter, and work out the rest before the loop",
      .reason = LC_SAY(context, "%u of its %zu instructions only work out addresses.", count,
                       context->body.count),
      .gain = lc_gain_by_edit(context, lc_delete_index_arithmetic),
      .is_upper_bound = true};
}

const struct lc_finding_rule lc_rule_scalar_integer = {"scalar-integer", .advise = advise};
