// Floating-point arithmetic that could be cheaper.
#include "advice/rules.h"
#include "base/text.h"
#include "model/packing.h"

#include <math.h>

static unsigned synthetic_lanes(const struct lc_insn *insn) {
  return LC_MAX(insn->lanes, 128 / LC_MAX(insn->element_bits, 8U));
}

static void become(const struct lc_rule_context *context, struct lc_trace_insn *traced,
                   enum lc_operation operation) {
  lc_edit_replace(&context->editor, traced, operation, traced->insn->element_bits,
                  synthetic_lanes(traced->insn));
}

// Divisions

static bool loads_invariant(const struct lc_trace_insn *traced) {
  return traced->insn->access.loads && traced->address.evolution == LC_EVOLUTION_CONSTANT &&
         !traced->address.advance;
}

bool lc_has_fixed_divisor(const struct lc_trace *trace, const struct lc_trace_insn *traced) {
  if (traced->insn->operation != LC_OP_DIV)
    return false;
  const struct lc_trace_insn *source =
      traced->insn->divisor ? lc_trace_writer(trace, traced, traced->insn->divisor) : traced;
  if (!source)
    return true;
  LC_EACH (other, *trace)
    if (other->insn->access.stores && other->address.base == source->address.base &&
        other->address.offset == source->address.offset)
      return false;
  return loads_invariant(source) && (source == traced || source->insn->operation == LC_OP_MOVE ||
                                     source->insn->access.is_broadcast);
}

static bool repeats_divisor(const struct lc_trace *trace, const struct lc_trace_insn *traced) {
  lc_reg divisor = traced->insn->divisor;
  for (size_t at = (size_t)(traced - trace->items); divisor && at--;) {
    const struct lc_insn *earlier = trace->items[at].insn;
    if (lc_regs_have(earlier->writes, divisor))
      return false;
    if (earlier->divisor == divisor)
      return true;
  }
  return false;
}

static bool can_multiply(const struct lc_trace *trace, const struct lc_trace_insn *traced) {
  return traced->insn->is_float &&
         (lc_has_fixed_divisor(trace, traced) || repeats_divisor(trace, traced));
}

static void multiply_by_reciprocals(const struct lc_rule_context *context, struct lc_trace *trace) {
  for (size_t at = trace->count; at--;)
    if (can_multiply(trace, &trace->items[at]))
      become(context, &trace->items[at], LC_OP_MUL);
}

static bool takes_divider(const struct lc_insn *insn) {
  return insn->is_float && (insn->operation == LC_OP_DIV || insn->operation == LC_OP_SQRT);
}

static bool is_fp_division(const struct lc_trace_insn *traced) {
  return takes_divider(traced->insn) && traced->insn->operation == LC_OP_DIV;
}

static double divisions_per_iteration(const struct lc_rule_context *context) {
  return context->metrics.flop_div / context->factor;
}

// One division is left for each source iteration. Each of the others takes three multiplications.
static void share_denominators(const struct lc_rule_context *context, struct lc_trace *trace) {
  unsigned seen = 0, among = (unsigned)divisions_per_iteration(context);
  for (size_t at = 0, count = trace->count; at < count; at++) {
    if (!is_fp_division(&trace->items[at]) || seen++ % among == 0)
      continue;
    become(context, &trace->items[at], LC_OP_MUL);
    struct lc_trace_insn extra = {.insn = trace->items[at].insn};
    struct lc_insn *insn = lc_edit_clone(&context->editor, &extra);
    insn->reads = insn->writes = (struct lc_regs){0};
    insn->access = (struct lc_access){0};
    LC_PUSH(context->arena, trace, extra);
    LC_PUSH(context->arena, trace, extra);
  }
}

static void divide_floats(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (takes_divider(traced->insn) && traced->insn->element_bits == 64)
      lc_edit_replace(&context->editor, traced, traced->insn->operation, 32,
                      LC_MAX(traced->insn->lanes, 4));
}

static struct lc_finding reciprocals(const struct lc_rule_context *context) {
  unsigned replaceable = 0;
  LC_EACH (traced, context->body)
    replaceable += can_multiply(&context->body, traced);
  static const char by_hand[] = "compute the reciprocal once, and multiply by it";
  struct lc_build_change change = lc_ask(context, LC_REQUEST_RECIPROCALS);
  return (struct lc_finding){
      .change = change,
      .action = change.flags ? LC_SAY(context, "%s; or %s", by_hand, change.flags) : by_hand,
      .caveat =
          change.flags && context->build.producer.family == LC_COMPILER_GCC
              ? "That flag also reorders sums, and at the link step flushes denormals to zero."
              : NULL,
      .reason = LC_SAY(context, "It has %s by a value that stays the same.",
                       lc_rule_context_counted(context, replaceable, "division")),
      .gain = replaceable ? lc_gain_by_edit(context, multiply_by_reciprocals) : 1,
      .changes_rounding = true};
}

// The least intrusive cure that pays.
struct lc_finding lc_advise_expensive_fp(const struct lc_rule_context *context) {
  if (context->metrics.expensive_fp == 0 || context->metrics.x87_instructions > 0)
    return LC_NO_FINDING;
  struct lc_finding finding = reciprocals(context);
  if (finding.gain >= LC_MIN_GAIN)
    return finding;
  finding.change = LC_NO_CHANGE;
  finding.is_upper_bound = true;
  finding.reason =
      LC_SAY(context, "Its %s keep the divider busy for %.1f cycles per source iteration.",
             context->metrics.flop_div == 0    ? "square roots"
             : context->metrics.flop_sqrt == 0 ? "divisions"
                                               : "divisions and square roots",
             context->timing->bounds[LC_BOTTLENECK_DIVIDER] / context->factor);
  finding.action = "bring its fractions to one denominator";
  finding.gain =
      divisions_per_iteration(context) >= 2 ? lc_gain_by_edit(context, share_denominators) : 1;
  if (finding.gain >= LC_MIN_BOUND)
    return finding;
  finding.action = "divide and take roots in single precision, where that is enough";
  finding.gain = lc_gain_by_edit(context, divide_floats);
  return finding;
}

// FMAs

// The addition that alone uses this product, or NULL.
static struct lc_trace_insn *sole_adder(const struct lc_trace *trace,
                                        struct lc_trace_insn *multiply) {
  lc_reg product = lc_regs_next(multiply->insn->writes, LC_REG_NONE);
  struct lc_trace_insn *adder = NULL;
  if (multiply->insn->operation != LC_OP_MUL || !multiply->insn->is_float ||
      !lc_reg_is_vector(product))
    return NULL;
  for (struct lc_trace_insn *traced = multiply + 1; traced < trace->items + trace->count;
       traced++) {
    if (lc_regs_have(traced->insn->reads, product)) {
      if (adder || traced->insn->operation != LC_OP_ADD_SUB || !traced->insn->is_float ||
          traced->insn->lanes != multiply->insn->lanes)
        return NULL;
      adder = traced;
    }
    if (lc_regs_have(traced->insn->writes, product))
      break;
  }
  return adder;
}

// A multiplication with a memory operand leaves its load behind.
void lc_edit_fuse(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace) {
    struct lc_trace_insn *adder = sole_adder(trace, traced);
    if (!adder)
      continue;
    become(context, adder, LC_OP_FMA);
    if (traced->insn->access.loads && !adder->insn->access.loads) {
      lc_edit_clone(&context->editor, adder)->access = traced->insn->access;
      adder->address = traced->address;
      become(context, adder, LC_OP_FMA);
    } else if (traced->insn->access.loads) {
      struct lc_regs factor = traced->insn->reads; // a chain still runs through it
      lc_edit_replace(&context->editor, traced, LC_OP_MOVE, traced->insn->element_bits,
                      traced->insn->lanes)
          ->reads = factor;
      continue;
    }
    lc_edit_bypass(&context->editor, traced);
  }
}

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

struct lc_finding lc_advise_few_fmas(const struct lc_rule_context *context) {
  unsigned pairs = 0;
  LC_EACH (traced, context->body)
    pairs += sole_adder(&context->body, traced) != NULL;
  if (!pairs ||
      (context->cpu->arch == LC_ARCH_X86_64 && !lc_cpu_has_extension(context->cpu, "fma")))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .change = ask_contraction(context),
      .reason = LC_SAY(context, "It has %s that could be fused with an addition.",
                       lc_rule_context_counted(context, pairs, "multiplication")),
      .caveat = context->build.has_fma ? NULL : "The program then needs a CPU with FMA.",
      .gain = lc_gain_by_edit(context, lc_edit_fuse),
      .changes_rounding = true};
}

// Conversions

static bool converts(const struct lc_trace_insn *traced) {
  return traced->insn->operation == LC_OP_CONVERT && strstr(traced->insn->mnemonic, "cvt");
}

static bool changes_precision(const struct lc_trace_insn *traced) {
  const char *name = traced->insn->mnemonic + (traced->insn->mnemonic[0] == 'v');
  return lc_words_contain("cvtss2sd cvtsd2ss cvtps2pd cvtpd2ps fcvt fcvtl fcvtl2 fcvtn fcvtn2",
                          name, strlen(name));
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
  bool is_mixed = lc_rule_context_count(context, changes_precision);
  LC_EACH (traced, *trace)
    if (converts(traced) && traced->insn->access.loads)
      lc_edit_replace(&context->editor, traced, LC_OP_MOVE, 32, traced->insn->access.bytes / 4);
    else if (converts(traced) || (is_mixed && lc_insn_is_shuffle(traced->insn)))
      lc_edit_bypass(&context->editor, traced);
  if (is_mixed)
    lc_edit_thin(&context->editor, trace, is_half_full, 2);
}

struct lc_finding lc_advise_conversions(const struct lc_rule_context *context) {
  unsigned count = lc_rule_context_count(context, converts);
  if (!count)
    return LC_NO_FINDING;
  bool is_mixed = lc_rule_context_count(context, changes_precision);
  const char *single = "compute in one precision, with constants and functions to match";
  if (context->build.producer.language == LC_LANGUAGE_FORTRAN)
    single = "compute in one kind of real: write 0.5 for 0.5d0";
  else if (lc_build_is_c_like(&context->build))
    single = "compute in one precision: write 0.5f for 0.5, and sqrtf for sqrt";
  return (struct lc_finding){
      .action = is_mixed ? single : "keep the data in the type that it is computed in",
      .reason = LC_SAY(context, "It has %s between %s.",
                       lc_rule_context_counted(context, count, "conversion"),
                       is_mixed ? "single and double precision" : "integers and floating point"),
      .gain = lc_gain_by_edit(context, use_one_type),
      .is_upper_bound = true,
      .changes_rounding = is_mixed};
}
