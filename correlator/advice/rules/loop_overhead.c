// The loop is short and not unrolled, so counting and branching take much of its time.
#include "advice/rules/rule.h"

enum { UNROLL = 4, MAX_UNROLLED_INSNS = 24 };

static struct lc_finding advise(const struct lc_rule_context *context) {
  const struct lc_body *body = &context->binary_loop->body;
  // GCC takes no second pragma beside an OpenMP one.
  bool can_unroll = context->loop_cost->paths.count == 1 && body->exits == 1 &&
                    body->counter.block != LC_NO_INDEX && context->shape->vector_width &&
                    !lc_has_pragma(context, "*unroll* *interleave* *omp?simd*");
  if (!can_unroll || context->shape->factor != context->shape->vector_width ||
      context->metrics.array_access_efficiency < 100 || // it then waits for the cache instead
      context->trace->count > MAX_UNROLLED_INSNS ||
      lc_producer_has_flag(&context->build.producer, "-funroll-loops -funroll-all-loops",
                           "-fno-unroll-loops"))
    return LC_NO_FINDING;
  struct lc_build_change change =
      context->vector_bits ? lc_ask_interleave(context, UNROLL) : lc_ask_unroll(context, UNROLL);
  return (struct lc_finding){
      .change = change,
      .reason =
          LC_SAY(context, "It is not unrolled, so it counts and branches once in %zu instructions.",
                 context->trace->count),
      .gain = lc_gain_by_new_main(context, lc_unrolled_main(context, UNROLL, false)),
      .changes_rounding = context->vector_bits && context->is_clang && lc_reduces_floats(context)};
}

const struct lc_finding_rule lc_rule_loop_overhead = {"loop-overhead", .advise = advise};
