// One binary loop runs a whole nest under OpenMP's `collapse`.
#include "advice/rules/rule.h"
#include "source/pragma.h"

static bool is_collapsed(const struct lc_source_loop *loop) {
  for (unsigned level = 1; loop; loop = loop->parent, level++)
    LC_EACH (pragma, loop->pragmas)
      if (lc_pragma_shared_levels(pragma->text) >= LC_MAX(level, 2))
        return true;
  return false;
}

static void step_indices(const struct lc_rule_context *context, struct lc_trace *trace) {
  lc_delete_index_arithmetic(context, trace);
  lc_delete_integer_divisions(context, trace);
}

// clang counts through a collapsed nest with one counter, and divides it to get each index back.
// GCC steps the indices, but in one loop.
static struct lc_finding advise(const struct lc_rule_context *context) {
  if (!is_collapsed(context->source) || !(context->instance->transformations & LC_COLLAPSED ||
                                          lc_count_insns(context, lc_divides_integers)))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action =
          "take `collapse` out of its OpenMP directive, and move any `simd` to the inner loop",
      .reason = "One loop runs the whole nest, so it works out every index and address anew.",
      .caveat = "Only if the outer loop has enough iterations for the threads.",
      .gain = lc_gain_by_edit(context, step_indices),
      .is_upper_bound = true};
}

const struct lc_finding_rule lc_rule_collapsed_nest = {
    "collapsed-nest", .advise = advise,
    .explains = LC_RULE_BIT(INTEGER_DIVISION) | LC_RULE_BIT(SCALAR_INTEGER) | LC_RULE_BIT(SPILLS) |
                LC_RULE_BIT(RELOAD) | LC_RULE_BIT(NON_UNIT_STRIDE) | LC_RULE_BIT(INDIRECT_ACCESS) |
                LC_RULE_BIT(NARROW_VECTORS) | LC_RULE_BIT(MANY_PATHS)};
