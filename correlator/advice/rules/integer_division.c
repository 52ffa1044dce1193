// The loop divides integers by a loop-invariant value, which strength reduction would avoid.
#include "advice/rules/rule.h"

static struct lc_finding advise(const struct lc_rule_context *context) {
  unsigned fixed = 0;
  LC_EACH (traced, context->body)
    fixed += lc_divides_integers(traced) && lc_has_fixed_divisor(&context->body, traced);
  if (!fixed || fixed < context->metrics.integer_divisions)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action =
          "make the divisor a constant, or step the quotient and remainder along with the counter",
      .reason = LC_SAY(context, "It has %s by a value that does not change.",
                       lc_counted(context, fixed, "integer division")),
      .gain = lc_gain_by_edit(context, lc_delete_integer_divisions),
      .is_upper_bound = true};
}

const struct lc_finding_rule lc_rule_integer_division = {"integer-division", .advise = advise,
                                                         .accepts = LC_OUTER_LOOPS};
