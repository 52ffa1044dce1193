// The loop's vectors are narrower than the CPU's. Each wider size is tried in turn.
#include "advice/rules/rule.h"

// Wider vectors bring longer tails and may lower the clock, so each doubling must gain this much.
static const double MIN_STEP_UP = 1.15;

static struct lc_finding widening(const struct lc_rule_context *context, unsigned bits) {
  const struct lc_build_info *build = &context->build;
  // The flags for wider vectors bring FMA too.
  bool gains_fma = !build->has_fma && lc_cpu_has_extension(context->cpu, "fma");
  struct lc_rule_context fused = *context;
  if (gains_fma)
    fused.body = lc_edited(context, lc_fuse_multiply_adds, &context->body);
  struct lc_new_main main =
      lc_widened_main(&fused, (struct lc_widening){.scope = LC_WIDEN_ALL, .bits = bits}, false);
  struct lc_finding finding = {
      .change = lc_ask_vector_bits(context, bits),
      .reason = LC_SAY(context, "It uses %u-bit vectors, where this CPU can take %u bits.",
                       context->vector_bits, bits),
      .gain = lc_gain_by_new_main(context, main),
      .is_upper_bound = context->shape->vector_width <= 1 || context->metrics.shuffles > 0,
      .changes_rounding =
          lc_reduces_floats(context) ||
          (gains_fma && context->metrics.flop_mul > 0 && context->metrics.flop_add_sub > 0)};
  if (bits == 512 && build->widest_bits < 512 && context->metrics.masked_accesses > 0) {
    finding.reason =
        LC_SAY(context, "%s AVX-512 also masks its accesses more cheaply.", finding.reason);
    finding.is_upper_bound = true;
  } else if (!gains_fma && finding.gain > (double)bits / context->vector_bits) {
    finding.gain = (double)bits / context->vector_bits; // the rest is that of simpler instructions
    finding.is_upper_bound |= build->arch == LC_ARCH_AARCH64;
  }
  if (build->arch == LC_ARCH_X86_64 && context->vector_bits < build->usual_bits)
    finding.change = LC_NO_CHANGE; // the compiler did not even use the width that it was allowed
  bool has_change = !lc_build_change_is_empty(finding.change);
  if (has_change && bits > build->widest_bits)
    finding.caveat = "The program then needs a CPU with those vectors.";
  // The compiler was allowed these vectors and chose narrower ones, so only a pragma can force it.
  if (!has_change && bits <= build->usual_bits && lc_build_takes_clang_pragmas(build) &&
      build->arch == LC_ARCH_X86_64 && context->shape->vector_width > 1) {
    finding.change = lc_ask_number(context, LC_REQUEST_VECTOR_WIDTH,
                                   context->shape->vector_width * bits / context->vector_bits);
    finding.is_upper_bound = true;
  }
  return isnan(finding.gain) ? LC_NO_FINDING : finding;
}

static struct lc_finding advise(const struct lc_rule_context *context) {
  struct lc_finding best = {.gain = 1 / MIN_STEP_UP};
  if (!context->vector_bits || lc_has_pragma(context, "*safelen*") ||
      lc_is_written_with_intrinsics(context))
    return LC_NO_FINDING;
  for (unsigned bits = 128; bits <= context->cpu->vector_bits; bits *= 2) {
    if (bits <= context->vector_bits)
      continue;
    struct lc_finding finding = widening(context, bits);
    if (!lc_build_change_is_empty(finding.change) && finding.gain > best.gain * MIN_STEP_UP)
      best = finding;
  }
  if (!lc_build_change_is_empty(best.change) &&
      lc_has_pragma(context, "*vectorize_width* *simdlen*"))
    best.change = (struct lc_build_change){.edit = "take the width out of its pragma",
                                           .flags = best.change.flags};
  return best;
}

const struct lc_finding_rule lc_rule_narrow_vectors = {"narrow-vectors", .advise = advise};
