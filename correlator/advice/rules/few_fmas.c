// The loop has multiplications and additions that could be fused.
#include "advice/rules/rule.h"

// Empty if the compiler was free to fuse, and chose not to.
static struct lc_build_change ask_contraction(const struct lc_rule_context *context) {
  const struct lc_build_info *build = &context->build;
  const char *mode = lc_producer_flag_value(&build->producer, "-ffp-contract="),
             *standard = lc_producer_flag_value(&build->producer, "-std=");
  bool is_iso = standard && *standard == 'c' && build->producer.language == LC_LANGUAGE_C;
  bool is_free =
      mode ? lc_text_equal(mode, "fast")
           : lc_producer_has_flag(&build->producer, "-ffast-math -Ofast", "-fno-fast-math") ||
                 (build->producer.family == LC_COMPILER_GCC && !is_iso);
  struct lc_build_change contract = is_free ? LC_NO_CHANGE : lc_ask(context, LC_REQUEST_CONTRACT);
  if (!build->has_fma)
    return lc_build_change_join(lc_ask(context, LC_REQUEST_FMA), contract, context->arena);
  return build->producer.flags.count ? contract : LC_NO_CHANGE;
}

static struct lc_finding advise(const struct lc_rule_context *context) {
  unsigned pairs = 0;
  LC_EACH (traced, context->body)
    pairs += lc_sole_adder(&context->body, traced) != NULL;
  if (!pairs ||
      (context->cpu->arch == LC_ARCH_X86_64 && !lc_cpu_has_extension(context->cpu, "fma")))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .change = ask_contraction(context),
      .reason = LC_SAY(context, "It has %s that could be fused with an addition.",
                       lc_counted(context, pairs, "multiplication")),
      .caveat = context->build.has_fma ? NULL : "The program then needs a CPU with FMA.",
      .gain = lc_gain_by_edit(context, lc_fuse_multiply_adds),
      .changes_rounding = true};
}

const struct lc_finding_rule lc_rule_few_fmas = {"few-fmas", .advise = advise};
