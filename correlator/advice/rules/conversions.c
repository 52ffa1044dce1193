// The loop converts between precisions, or between integers and floating point.
#include "advice/rules/rule.h"

static bool converts(const struct lc_trace_insn *traced) {
  return traced->insn->operation == LC_OP_CONVERT && strstr(traced->insn->mnemonic, "cvt");
}

static bool changes_precision(const struct lc_trace_insn *traced) {
  return lc_text_matches(traced->insn->mnemonic,
                         "*cvtss2sd *cvtsd2ss *cvtps2pd *cvtpd2ps fcvt fcvt[ln] fcvt[ln]2");
}

// Arithmetic on doubles, and the accesses to as many floats.
static bool is_half_full(const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  if (insn->operation == LC_OP_MOVE)
    return insn->access.bytes == 16 && insn->mnemonic[0] == 'v';
  return insn->lanes > 1 && insn->element_bits == 64 && lc_insn_is_fp_arithmetic(insn);
}

// Between single and double precision, half the lanes also move, and twice as many fit afterwards.
static void use_one_type(const struct lc_rule_context *context, struct lc_trace *trace) {
  bool is_mixed = lc_count_insns(context, changes_precision);
  LC_EACH (traced, *trace)
    if (converts(traced) && traced->insn->access.loads)
      lc_edit_replace(&context->editor, traced, LC_OP_MOVE, 32, traced->insn->access.bytes / 4);
    else if (converts(traced) || (is_mixed && lc_insn_is_shuffle(traced->insn)))
      lc_edit_bypass(&context->editor, traced);
  if (is_mixed)
    lc_edit_thin(&context->editor, trace, is_half_full, 2);
}

static struct lc_finding advise(const struct lc_rule_context *context) {
  unsigned count = lc_count_insns(context, converts);
  if (!count)
    return LC_NO_FINDING;
  bool is_mixed = lc_count_insns(context, changes_precision);
  const char *single = "compute in one precision, with constants and functions to match";
  if (context->build.producer.language == LC_LANGUAGE_FORTRAN)
    single = "compute in one kind of real: write 0.5 for 0.5d0";
  else if (lc_build_is_c_like(&context->build))
    single = "compute in one precision: write 0.5f for 0.5, and sqrtf for sqrt";
  return (struct lc_finding){
      .action = is_mixed ? single : "keep the data in the type that it is computed in",
      .reason = LC_SAY(context, "It has %s between %s.", lc_counted(context, count, "conversion"),
                       is_mixed ? "single and double precision" : "integers and floating point"),
      .gain = lc_gain_by_edit(context, use_one_type),
      .is_upper_bound = true,
      .changes_rounding = is_mixed};
}

const struct lc_finding_rule lc_rule_conversions = {"conversions", .advise = advise};
