// The loop is short of registers, and keeps values on the stack.
#include "advice/rules/rule.h"

static bool is_vector_spill(const struct lc_trace_insn *traced) {
  return lc_is_spill(traced) && traced->insn->is_simd;
}

static struct lc_finding lower_register_pressure(const struct lc_rule_context *context) {
  const struct lc_build_info *build = &context->build;
  struct lc_build_change change =
      context->shape->interleave > 1 ? lc_ask_interleave(context, 1) : lc_ask_unroll(context, 1);
  if (context->shape->vector_width && context->shape->factor > context->shape->vector_width &&
      context->metrics.stack_stores > 0 && !lc_build_change_is_empty(change))
    return (struct lc_finding){.change = change};
  if (build->arch == LC_ARCH_X86_64 && build->widest_bits < 512 &&
      context->cpu->vector_bits == 512 &&
      2 * lc_count_insns(context, is_vector_spill) > lc_count_insns(context, lc_is_spill)) {
    change = lc_ask(context, LC_REQUEST_AVX512);
    const char *action = LC_SAY(context, "%s, for 32 vector registers instead of 16",
                                lc_build_change_text(change, context->arena));
    return (struct lc_finding){.change = change, .action = action};
  }
  return (struct lc_finding){.action = "split it into loops that each use fewer arrays and values"};
}

static struct lc_finding advise(const struct lc_rule_context *context) {
  unsigned count = lc_count_insns(context, lc_is_spill);
  if (!count)
    return LC_NO_FINDING;
  struct lc_finding finding = lower_register_pressure(context);
  finding.reason =
      LC_SAY(context, "It is short of registers: %u of its %u loads and stores use the stack.",
             count, lc_count_insns(context, lc_trace_insn_moves_data));
  finding.gain = lc_gain_by_edit(context, lc_promote_spills);
  finding.is_upper_bound = true;
  return finding;
}

const struct lc_finding_rule lc_rule_spills = {"spills", .advise = advise};
