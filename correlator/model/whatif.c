// A what-if edits the trace and asks the model for the new bounds. The cycles that the loop now
// loses to stalls are taken to keep their share.
//
// If a loop takes 4.4 cycles with a largest bound of 4, and that bound falls to 2.5 without the
// scalar integer instructions, then "no scalar integer" gives 4.4 * 2.5 / 4 = 2.75 cycles.
#include "model/whatif.h"

#include "model/edit.h"
#include "model/packing.h"
#include "model/reductions.h"

#include <math.h>

// Past this size a widened trace is not modelled. Real loops stay far below it.
enum { MAX_WIDENED_INSNS = 20000 };

const struct lc_whatif_name lc_whatif_names[LC_WHATIF_COUNT] = {
    [LC_WHATIF_NO_SCALAR_INTEGER] = {"no_scalar_integer", "no scalar integer"},
    [LC_WHATIF_FP_VECTORIZED] = {"fp_vectorized", "FP arithmetic vectorized"},
    [LC_WHATIF_FULLY_VECTORIZED] = {"fully_vectorized", "fully vectorized"},
    [LC_WHATIF_ONLY_FP_ARITHMETIC] = {"only_fp_arithmetic", "only FP arithmetic"},
    [LC_WHATIF_NO_DEPENDENCY] = {"no_dependency", "no dependency between iterations"},
    [LC_WHATIF_NEXT_BOTTLENECK] = {"next_bottleneck_killed", "next bottleneck killed"},
};

double lc_largest_bound(const struct lc_timing *timing, unsigned ignored) {
  double largest = 0;
  for (unsigned bottleneck = 0; bottleneck < LC_BOTTLENECK_COUNT; bottleneck++)
    if (!(ignored >> bottleneck & 1))
      largest = fmax(largest, timing->bounds[bottleneck]);
  return largest;
}

bool lc_timing_is_limited_by(const struct lc_timing *timing, enum lc_bottleneck bottleneck) {
  return timing->bounds[bottleneck] > 0.99 * lc_largest_bound(timing, 0);
}

static double keeping_only(const struct lc_whatif_subject *subject,
                           bool (*keeps)(const struct lc_trace_insn *), unsigned ignored) {
  LC_SCRATCH(arena);
  struct lc_editor editor = {.arena = &arena};
  struct lc_trace draft = lc_edit_begin(&editor, subject->trace);
  LC_EACH (traced, draft)
    if (!keeps(traced))
      lc_edit_cut(&editor, traced);
  struct lc_timing timing = lc_edit_bounds(subject->model, &draft, false, &arena);
  return lc_largest_bound(&timing, ignored);
}

static bool is_not_scalar_integer(const struct lc_trace_insn *traced) {
  return !lc_trace_insn_is_scalar_integer(traced);
}

static double no_scalar_integer(const struct lc_whatif_subject *subject) {
  LC_EACH (traced, *subject->trace)
    if (traced->insn->is_simd) // else integers are the loop's work, and not its overhead
      return keeping_only(subject, is_not_scalar_integer, 0);
  return NAN;
}

// Copies between registers stay, since the arithmetic's chains run through them.
static bool serves_fp_arithmetic(const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  return lc_insn_is_fp_arithmetic(insn) || traced->controls_loop ||
         (insn->is_simd && insn->is_register_move);
}

static double only_fp_arithmetic(const struct lc_whatif_subject *subject) {
  LC_EACH (traced, *subject->trace)
    if (lc_insn_is_fp_arithmetic(traced->insn)) // x86's may load an operand, which is not to count
      return keeping_only(subject, serves_fp_arithmetic, 1U << LC_BOTTLENECK_LOAD);
  return NAN;
}

// An extra instruction at the top gives fresh values to the counters and reductions. A full-width
// instruction keeps nothing of its destination, so vector code has no false dependency either.
double lc_serial_recurrence(struct lc_model *model, const struct lc_trace *trace,
                            struct lc_arena *arena) {
  struct lc_editor editor = {.arena = arena};
  struct lc_reductions reductions = lc_reductions_of(trace, arena);
  struct lc_insn fresh_values = {
      .mnemonic = "", .writes = reductions.registers, .is_virtual = true};
  struct lc_trace draft = {0};
  LC_PUSH(arena, &draft, {.insn = &fresh_values});
  uint32_t unused_base = 1;
  LC_EACH (traced, *trace)
    unused_base = LC_MAX(unused_base, traced->address.base + 1);
  LC_EACH (traced, *trace) {
    struct lc_trace_insn copy = *traced;
    lc_edit_break_false_dependency(&editor, &copy);
    if (reductions.is_reloaded[traced - trace->items])
      copy.address = (struct lc_address){.base = unused_base++, .stream = traced->address.stream};
    LC_PUSH(arena, &draft, copy);
  }
  struct lc_model_options options = {.skips_simulation = true, .ignores_placement = true};
  return lc_model_loop_with(model, &draft, options, arena).bounds[LC_BOTTLENECK_DEPENDENCY];
}

struct lc_wide_bounds lc_whatif_widened(const struct lc_whatif_subject *subject,
                                        struct lc_widening how) {
  LC_SCRATCH(arena);
  struct lc_editor editor = {subject->decoder, &arena};
  struct lc_widened wide = lc_widen(subject->trace, how, subject->cpu, editor);
  struct lc_wide_bounds bounds = {.factor = wide.factor, .throughput = NAN, .serial = NAN};
  if (wide.factor == 1 || wide.trace.count > MAX_WIDENED_INSNS)
    return bounds;
  struct lc_timing timing = lc_edit_bounds(subject->model, &wide.trace, false, &arena);
  bounds.throughput = lc_largest_bound(&timing, 1U << LC_BOTTLENECK_DEPENDENCY) / wide.factor;
  bounds.serial = lc_serial_recurrence(subject->model, subject->trace, &arena);
  return bounds;
}

static double vectorized(const struct lc_whatif_subject *subject, enum lc_widening_scope scope) {
  struct lc_wide_bounds wide = lc_whatif_widened(
      subject, (struct lc_widening){.scope = scope, .bits = subject->cpu->vector_bits});
  if (wide.factor == 1)
    return lc_largest_bound(subject->timing, 0);
  if (isnan(wide.throughput))
    return NAN;
  // A reduction's chain is as long as before, for more work.
  double reduction = subject->timing->bounds[LC_BOTTLENECK_DEPENDENCY] / wide.factor;
  return fmax(fmax(wide.throughput, reduction), wide.serial);
}

static double next_bound(const struct lc_timing *timing) {
  unsigned limiting = 0;
  for (enum lc_bottleneck bottleneck = 0; bottleneck < LC_BOTTLENECK_COUNT; bottleneck++)
    limiting |= (unsigned)lc_timing_is_limited_by(timing, bottleneck) << bottleneck;
  return lc_largest_bound(timing, limiting);
}

static double estimate(const struct lc_whatif_subject *subject, enum lc_whatif whatif) {
  LC_SCRATCH(arena);
  struct lc_model_options free_iterations = {.ignores_carried_dependencies = true};
  double stretch = subject->timing->cycles / lc_largest_bound(subject->timing, 0);
  switch (whatif) {
  case LC_WHATIF_NO_SCALAR_INTEGER:
    return stretch * no_scalar_integer(subject);
  case LC_WHATIF_FP_VECTORIZED:
    return stretch * vectorized(subject, LC_WIDEN_FP_ARITHMETIC);
  case LC_WHATIF_FULLY_VECTORIZED:
    return stretch * vectorized(subject, LC_WIDEN_ALL);
  case LC_WHATIF_ONLY_FP_ARITHMETIC:
    return stretch * only_fp_arithmetic(subject);
  case LC_WHATIF_NO_DEPENDENCY:
    return lc_model_loop_with(subject->model, subject->trace, free_iterations, &arena).cycles;
  default:
    return stretch * next_bound(subject->timing);
  }
}

double lc_whatif_cycles(const struct lc_whatif_subject *subject, enum lc_whatif whatif) {
  LC_EACH (traced, *subject->trace)
    if (lc_insn_is_call(traced->insn))
      return NAN;
  double cycles = estimate(subject, whatif);
  return cycles > 0 ? fmin(cycles, subject->timing->cycles) : NAN;
}
