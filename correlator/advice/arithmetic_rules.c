// Arithmetic that could be cheaper.
#include "advice/rules.h"
#include "base/text.h"
#include "model/packing.h"

#include <math.h>

static unsigned sketch_lanes(const struct lc_insn *insn) {
  return LC_MAX(insn->lanes, 128 / LC_MAX(insn->element_bits, 8U));
}

static void become(const struct lc_inquiry *inquiry, struct lc_step *step,
                   enum lc_operation operation) {
  lc_step_become(inquiry, step, operation, step->insn->element_bits, sketch_lanes(step->insn));
}

// Divisions

static bool loads_invariant(const struct lc_step *step) {
  return step->insn->access.loads && step->address.motion == LC_MOTION_CONSTANT &&
         !step->address.advance;
}

static bool has_fixed_divisor(const struct lc_trace *trace, const struct lc_step *step) {
  if (step->insn->operation != LC_OP_DIV)
    return false;
  const struct lc_step *source =
      step->insn->divisor ? lc_trace_writer(trace, step, step->insn->divisor) : step;
  if (!source)
    return true;
  LC_EACH (other, *trace)
    if (other->insn->access.stores && other->address.base == source->address.base &&
        other->address.offset == source->address.offset)
      return false;
  return loads_invariant(source) && (source == step || source->insn->operation == LC_OP_MOVE ||
                                     source->insn->access.is_broadcast);
}

static bool repeats_divisor(const struct lc_trace *trace, const struct lc_step *step) {
  lc_reg divisor = step->insn->divisor;
  for (size_t at = (size_t)(step - trace->items); divisor && at--;) {
    const struct lc_insn *earlier = trace->items[at].insn;
    if (lc_regs_have(earlier->writes, divisor))
      return false;
    if (earlier->divisor == divisor)
      return true;
  }
  return false;
}

static bool can_multiply(const struct lc_trace *trace, const struct lc_step *step) {
  return step->insn->is_float && (has_fixed_divisor(trace, step) || repeats_divisor(trace, step));
}

static void multiply_by_reciprocals(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  for (size_t at = trace->count; at--;)
    if (can_multiply(trace, &trace->items[at]))
      become(inquiry, &trace->items[at], LC_OP_MUL);
}

static bool takes_divider(const struct lc_insn *insn) {
  return insn->is_float && (insn->operation == LC_OP_DIV || insn->operation == LC_OP_SQRT);
}

static void spare_divider(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  LC_EACH (step, *trace)
    if (takes_divider(step->insn))
      become(inquiry, step, LC_OP_MUL);
}

struct lc_finding lc_advise_expensive_fp(const struct lc_inquiry *inquiry) {
  if (inquiry->metrics.expensive_fp == 0 || inquiry->metrics.x87_instructions > 0)
    return LC_NO_FINDING;
  unsigned replaceable = 0;
  LC_EACH (step, inquiry->body)
    replaceable += can_multiply(&inquiry->body, step);
  double gain = replaceable ? lc_gain_by_edit(inquiry, multiply_by_reciprocals) : 1;
  if (gain >= 1.1)
    return (struct lc_finding){
        .action = lc_build_relaxes(&inquiry->build, "-freciprocal-math")
                      ? "compute the reciprocal once, and multiply by it"
                      : "compute the reciprocal once, and multiply by it; or -freciprocal-math",
        .reason = LC_SAY(inquiry, "It has %s by a value that stays the same.",
                         lc_inquiry_counted(inquiry, replaceable, "division")),
        .gain = gain,
        .changes_rounding = true};
  const char *kind = inquiry->metrics.flop_div == 0    ? "square root"
                     : inquiry->metrics.flop_sqrt == 0 ? "division"
                                                       : "division or square root";
  return (struct lc_finding){
      .action = inquiry->metrics.flop_div == 0
                    ? "compare squares instead of roots, or reuse the roots"
                    : "bring fractions to one denominator, or keep reciprocals that are used again",
      .reason = LC_SAY(inquiry,
                       "It has %s, for which the divider needs %.1f cycles per source iteration.",
                       lc_inquiry_counted(inquiry, inquiry->metrics.expensive_fp, kind),
                       inquiry->timing->bounds[LC_BOTTLENECK_DIVIDER] / inquiry->factor),
      .gain = lc_gain_by_edit(inquiry, spare_divider),
      .is_upper_bound = true,
      .changes_rounding = true};
}

static bool divides_integers(const struct lc_step *step) {
  return step->insn->operation == LC_OP_DIV && !step->insn->is_float;
}

static void drop_integer_divisions(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  lc_trace_drop_if(inquiry, trace, divides_integers);
}

struct lc_finding lc_advise_integer_division(const struct lc_inquiry *inquiry) {
  unsigned fixed = 0;
  LC_EACH (step, inquiry->body)
    fixed += divides_integers(step) && has_fixed_divisor(&inquiry->body, step);
  if (!fixed || fixed < inquiry->metrics.integer_divisions)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action =
          "make the divisor a constant, or step the quotient and remainder along with the counter",
      .reason = LC_SAY(inquiry, "It has %s by a value that does not change.",
                       lc_inquiry_counted(inquiry, fixed, "integer division")),
      .gain = lc_gain_by_edit(inquiry, drop_integer_divisions),
      .is_upper_bound = true};
}

// FMAs

// The addition that alone uses this product, or NULL.
static struct lc_step *sole_adder(const struct lc_trace *trace, struct lc_step *multiply) {
  lc_reg product = lc_regs_next(multiply->insn->writes, LC_REG_NONE);
  struct lc_step *adder = NULL;
  if (multiply->insn->operation != LC_OP_MUL || !multiply->insn->is_float ||
      !lc_reg_is_vector(product))
    return NULL;
  for (struct lc_step *step = multiply + 1; step < trace->items + trace->count; step++) {
    if (lc_regs_have(step->insn->reads, product)) {
      if (adder || step->insn->operation != LC_OP_ADD_SUB || !step->insn->is_float ||
          step->insn->lanes != multiply->insn->lanes)
        return NULL;
      adder = step;
    }
    if (lc_regs_have(step->insn->writes, product))
      break;
  }
  return adder;
}

// A multiplication with a memory operand leaves its load behind.
static void fuse(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  LC_EACH (step, *trace) {
    struct lc_step *adder = sole_adder(trace, step);
    if (!adder)
      continue;
    become(inquiry, adder, LC_OP_FMA);
    if (step->insn->access.loads && !adder->insn->access.loads) {
      lc_step_own(inquiry, adder)->access = step->insn->access;
      adder->address = step->address;
      become(inquiry, adder, LC_OP_FMA);
    } else if (step->insn->access.loads) {
      lc_step_become(inquiry, step, LC_OP_MOVE, step->insn->element_bits, step->insn->lanes);
      continue;
    }
    lc_step_bypass(inquiry, step);
  }
}

// NULL if the compiler was free to fuse, and chose not to.
static const char *spell_contraction(const struct lc_build *build) {
  const char *mode = lc_build_value(build, "-ffp-contract="),
             *standard = lc_build_value(build, "-std=");
  bool is_iso = standard && *standard == 'c' && build->language == LC_LANGUAGE_C;
  bool is_free = mode ? lc_text_equal(mode, "fast")
                      : lc_build_has(build, "-ffast-math -Ofast", "-fno-fast-math") ||
                            (build->compiler == LC_COMPILER_GCC && !is_iso);
  if (!build->has_fma)
    return is_free ? "-mfma" : "-mfma -ffp-contract=fast";
  return is_free || !build->flags.count ? NULL : "-ffp-contract=fast";
}

struct lc_finding lc_advise_few_fmas(const struct lc_inquiry *inquiry) {
  unsigned pairs = 0;
  LC_EACH (step, inquiry->body)
    pairs += sole_adder(&inquiry->body, step) != NULL;
  if (!pairs ||
      (inquiry->cpu->arch == LC_ARCH_X86_64 && !lc_cpu_has_extension(inquiry->cpu, "fma")))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = spell_contraction(&inquiry->build),
      .reason = LC_SAY(inquiry, "It has %s that could be fused with an addition.",
                       lc_inquiry_counted(inquiry, pairs, "multiplication")),
      .caveat = inquiry->build.has_fma ? NULL : "The program then needs a CPU with FMA.",
      .gain = lc_gain_by_edit(inquiry, fuse),
      .changes_rounding = true};
}

// Conversions

static bool converts(const struct lc_step *step) {
  return step->insn->operation == LC_OP_CONVERT && strstr(step->insn->mnemonic, "cvt");
}

static bool changes_precision(const struct lc_step *step) {
  const char *name = step->insn->mnemonic + (step->insn->mnemonic[0] == 'v');
  return lc_words_contain("cvtss2sd cvtsd2ss cvtps2pd cvtpd2ps fcvt fcvtl fcvtl2 fcvtn fcvtn2",
                          name, strlen(name));
}

// Arithmetic on doubles, and the accesses to as many floats.
static bool is_half_full(const struct lc_step *step) {
  const struct lc_insn *insn = step->insn;
  if (insn->operation == LC_OP_MOVE)
    return insn->access.bytes == 16 && insn->mnemonic[0] == 'v';
  return insn->lanes > 1 && insn->element_bits == 64 && lc_insn_is_fp_arithmetic(insn);
}

// Between single and double precision, half the lanes also move, and twice as many fit afterwards.
static void use_one_type(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  bool is_mixed = lc_inquiry_count(inquiry, changes_precision);
  LC_EACH (step, *trace)
    if (converts(step) && step->insn->access.loads)
      lc_step_become(inquiry, step, LC_OP_MOVE, 32, step->insn->access.bytes / 4);
    else if (converts(step) || (is_mixed && lc_insn_is_shuffle(step->insn)))
      lc_step_bypass(inquiry, step);
  if (is_mixed)
    lc_trace_thin(inquiry, trace, is_half_full, 1, 2);
}

struct lc_finding lc_advise_conversions(const struct lc_inquiry *inquiry) {
  unsigned count = lc_inquiry_count(inquiry, converts);
  if (!count)
    return LC_NO_FINDING;
  bool is_mixed = lc_inquiry_count(inquiry, changes_precision);
  const char *single = inquiry->build.language == LC_LANGUAGE_FORTRAN
                           ? "compute in one kind of real: write 0.5 for 0.5d0"
                           : "compute in one precision: write 0.5f for 0.5, and sqrtf for sqrt";
  return (struct lc_finding){
      .action = is_mixed ? single : "keep the data in the type that it is computed in",
      .reason =
          LC_SAY(inquiry, "It has %s between %s.", lc_inquiry_counted(inquiry, count, "conversion"),
                 is_mixed ? "single and double precision" : "integers and floating point"),
      .gain = lc_gain_by_edit(inquiry, use_one_type),
      .is_upper_bound = true,
      .changes_rounding = is_mixed};
}

// Index arithmetic

// For each step, whether it works out an address, other than by stepping a counter.
static bool *find_index_arithmetic(const struct lc_inquiry *inquiry, const struct lc_trace *trace) {
  bool *found = LC_NEW(inquiry->arena, bool, trace->count);
  struct lc_regs wanted = {0};
  for (int lap = 0; lap < 2; lap++)
    for (size_t at = trace->count; at--;) {
      const struct lc_step *step = &trace->items[at];
      const struct lc_insn *insn = step->insn;
      found[at] = lc_regs_next(lc_regs_common(wanted, insn->writes), LC_REG_NONE) &&
                  lc_step_is_scalar_integer(step) && !lc_step_moves_data(step) &&
                  !lc_step_only_counts(step);
      wanted = lc_regs_without(wanted, insn->writes);
      if (found[at])
        wanted = lc_regs_union(wanted, insn->reads);
      if (found[at] || (lc_step_moves_data(step) && step->address.motion != LC_MOTION_INDIRECT)) {
        lc_regs_add(&wanted, insn->access.base);
        lc_regs_add(&wanted, insn->access.index);
      }
    }
  return found;
}

static void drop_index_arithmetic(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  const bool *found = find_index_arithmetic(inquiry, trace);
  LC_EACH (step, *trace)
    if (found[step - trace->items])
      lc_step_drop(inquiry, step);
}

struct lc_finding lc_advise_scalar_integer(const struct lc_inquiry *inquiry) {
  const bool *found = find_index_arithmetic(inquiry, &inquiry->body);
  unsigned count = 0;
  for (size_t at = 0; at < inquiry->body.count; at++)
    count += found[at];
  if (count < 2)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = "index with one pointer-sized counter, and work out the rest before the loop",
      .reason = LC_SAY(inquiry, "%u of its %zu instructions only work out addresses.", count,
                       inquiry->body.count),
      .gain = lc_gain_by_edit(inquiry, drop_index_arithmetic),
      .is_upper_bound = true};
}
