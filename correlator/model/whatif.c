// A what-if edits the trace and asks the model again. Taking an instruction out or widening it must
// neither make a recurrence nor hide one, so the model is asked twice: for throughput about the
// instructions that would run, and for recurrences about the original ones with some links cut.
#include "model/whatif.h"

#include "model/packing.h"
#include "model/reductions.h"

#include <math.h>

// Past this size a widened trace is not modelled. Real loops stay far below it.
enum { MAX_WIDENED_STEPS = 20000 };

const struct lc_whatif_name lc_whatif_names[LC_WHATIF_COUNT] = {
    [LC_WHATIF_NO_SCALAR_INTEGER] = {"no_scalar_integer", "no scalar integer"},
    [LC_WHATIF_FP_VECTORIZED] = {"fp_vectorized", "FP arithmetic vectorized"},
    [LC_WHATIF_FULLY_VECTORIZED] = {"fully_vectorized", "fully vectorized"},
    [LC_WHATIF_ONLY_FP_ARITHMETIC] = {"only_fp_arithmetic", "only FP arithmetic"},
    [LC_WHATIF_NO_DEPENDENCY] = {"no_dependency", "no dependency between iterations"},
    [LC_WHATIF_NEXT_BOTTLENECK] = {"next_bottleneck_killed", "next bottleneck killed"},
};

// `ignored` has a bit for each bottleneck to leave out.
static double largest_bound(const struct lc_timing *timing, unsigned ignored) {
  double largest = 0;
  for (unsigned bottleneck = 0; bottleneck < LC_BOTTLENECK_COUNT; bottleneck++)
    if (!(ignored >> bottleneck & 1))
      largest = fmax(largest, timing->bounds[bottleneck]);
  return largest;
}

bool lc_timing_is_limited_by(const struct lc_timing *timing, enum lc_bottleneck bottleneck) {
  return timing->bounds[bottleneck] > 0.99 * largest_bound(timing, 0);
}

static struct lc_timing bounds_of(const struct lc_whatif_subject *subject,
                                  const struct lc_trace *trace, struct lc_arena *arena) {
  return lc_model_loop_with(
      subject->model, trace,
      (struct lc_model_options){.skips_simulation = true, .ignores_placement = true}, arena);
}

// A step that gives registers fresh values, so that no chain runs through them.
static struct lc_trace_insn fresh_values(const struct lc_insn *filler, struct lc_regs registers,
                                         struct lc_arena *arena) {
  struct lc_insn *insn = lc_arena_copy(arena, filler, 1, sizeof *filler);
  insn->reads = (struct lc_regs){0};
  insn->writes = registers;
  return (struct lc_trace_insn){.insn = insn};
}

static const struct lc_insn *any_instruction(const struct lc_whatif_subject *subject,
                                             struct lc_arena *arena) {
  struct lc_synthetic_insn synthetic = {.operation = LC_OP_LOGIC, .element_bits = 64, .lanes = 2};
  return lc_insn_synthesize(subject->decoder, synthetic, arena);
}

static double keeping_only(const struct lc_whatif_subject *subject,
                           bool (*keeps)(const struct lc_trace_insn *), unsigned ignored) {
  LC_SCRATCH(arena);
  const struct lc_insn *filler = any_instruction(subject, &arena);
  struct lc_trace kept = {0};
  struct lc_trace cut = {0};
  LC_EACH (traced, *subject->trace) {
    if (keeps(traced))
      LC_PUSH(&arena, &kept, *traced);
    LC_PUSH(&arena, &cut,
            keeps(traced) ? *traced : fresh_values(filler, traced->insn->writes, &arena));
  }
  struct lc_timing throughput = bounds_of(subject, &kept, &arena);
  return fmax(largest_bound(&throughput, ignored | 1U << LC_BOTTLENECK_DEPENDENCY),
              bounds_of(subject, &cut, &arena).bounds[LC_BOTTLENECK_DEPENDENCY]);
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

// A full-width instruction keeps nothing of its destination, so it has no false dependency.
static const struct lc_insn *without_merge(const struct lc_insn *insn, struct lc_arena *arena) {
  if (!insn->merges)
    return insn;
  struct lc_insn *copy = lc_arena_copy(arena, insn, 1, sizeof *insn);
  lc_regs_remove(&copy->reads, copy->merges);
  copy->merges = LC_REG_NONE;
  return copy;
}

double lc_serial_recurrence(const struct lc_whatif_subject *subject, struct lc_arena *arena) {
  struct lc_reductions reductions = lc_reductions_of(subject->trace, arena);
  struct lc_trace cut = {0};
  LC_PUSH(arena, &cut, fresh_values(any_instruction(subject, arena), reductions.registers, arena));
  uint32_t unused_base = 1;
  LC_EACH (traced, *subject->trace)
    unused_base = LC_MAX(unused_base, traced->address.base + 1);
  LC_EACH (traced, *subject->trace) {
    struct lc_trace_insn copy = *traced;
    copy.insn = without_merge(traced->insn, arena);
    if (reductions.is_reloaded[traced - subject->trace->items])
      copy.address = (struct lc_address){.base = unused_base++, .stream = traced->address.stream};
    LC_PUSH(arena, &cut, copy);
  }
  return bounds_of(subject, &cut, arena).bounds[LC_BOTTLENECK_DEPENDENCY];
}

struct lc_wide_bounds lc_whatif_widened(const struct lc_whatif_subject *subject,
                                        struct lc_widening how) {
  LC_SCRATCH(arena);
  struct lc_widened wide = lc_widen(subject->trace, how, subject->cpu, subject->decoder, &arena);
  struct lc_wide_bounds bounds = {.factor = wide.factor, .throughput = NAN, .serial = NAN};
  if (wide.factor == 1 || wide.trace.count > MAX_WIDENED_STEPS)
    return bounds;
  struct lc_timing timing = bounds_of(subject, &wide.trace, &arena);
  bounds.throughput = largest_bound(&timing, 1U << LC_BOTTLENECK_DEPENDENCY) / wide.factor;
  bounds.serial = lc_serial_recurrence(subject, &arena);
  return bounds;
}

static double vectorized(const struct lc_whatif_subject *subject, enum lc_widening_scope scope) {
  struct lc_wide_bounds wide = lc_whatif_widened(
      subject, (struct lc_widening){.scope = scope, .bits = subject->cpu->vector_bits});
  if (isnan(wide.throughput))
    return wide.factor == 1 ? largest_bound(subject->timing, 0) : NAN;
  // A reduction's chain is as long as before, for more work.
  double reduction = subject->timing->bounds[LC_BOTTLENECK_DEPENDENCY] / wide.factor;
  return fmax(fmax(wide.throughput, reduction), wide.serial);
}

static double next_bound(const struct lc_timing *timing) {
  unsigned limiting = 0;
  for (enum lc_bottleneck bottleneck = 0; bottleneck < LC_BOTTLENECK_COUNT; bottleneck++)
    limiting |= (unsigned)lc_timing_is_limited_by(timing, bottleneck) << bottleneck;
  return largest_bound(timing, limiting);
}

static double free_iterations(const struct lc_whatif_subject *subject) {
  LC_SCRATCH(arena);
  struct lc_model_options options = {.has_free_iterations = true};
  return lc_model_loop_with(subject->model, subject->trace, options, &arena).cycles;
}

static double estimate(const struct lc_whatif_subject *subject, enum lc_whatif whatif) {
  // The edited traces give bounds only. Stalls are taken to keep their share.
  double stretch = subject->timing->cycles / largest_bound(subject->timing, 0);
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
    return free_iterations(subject);
  default:
    return stretch * next_bound(subject->timing);
  }
}

double lc_whatif_cycles(const struct lc_whatif_subject *subject, enum lc_whatif whatif) {
  LC_EACH (traced, *subject->trace) {
    enum lc_control control = traced->insn->brief.control;
    if (control == LC_CONTROL_CALL || control == LC_CONTROL_INDIRECT_CALL)
      return NAN;
  }
  double cycles = estimate(subject, whatif);
  return cycles > 0 ? fmin(cycles, subject->timing->cycles) : NAN;
}
