// Loops whose iterations wait for each other.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"
#include "base/text.h"
#include "model/packing.h"

#include <math.h>

enum { MAX_ACCUMULATORS = 8 };

static const struct lc_insn *chain_insn(const struct lc_rule_context *context, uint32_t step) {
  return context->trace->items[step].insn;
}

// If no iteration waited for another, and each took `repeats` times the instructions.
static double independent_gain(const struct lc_rule_context *context, unsigned repeats) {
  struct lc_model_options options = {.has_free_iterations = true, .ignores_placement = true};
  double cycles =
      lc_model_loop_with(context->input->model, context->trace, options, context->arena).cycles;
  const struct lc_loop_cost *loop_cost = context->loop_cost;
  double saved =
      loop_cost->weights[loop_cost->typical] * (context->timing->cycles - repeats * cycles);
  return lc_gain_by_cycles(context, loop_cost->cycles - saved);
}

static bool is_scalar_arithmetic(const struct lc_trace_insn *traced) {
  return lc_insn_is_fp_arithmetic(traced->insn) && traced->insn->lanes == 1;
}

static bool is_shuffle(const struct lc_trace_insn *traced) {
  return lc_insn_is_shuffle(traced->insn);
}

// One vector addition stands for those of all its lanes.
static void add_lanes_at_once(const struct lc_rule_context *context, struct lc_trace *trace) {
  bool is_packed = false;
  LC_EACH (traced, *trace)
    is_packed |= traced->insn->lanes > 1 && !traced->insn->is_register_move;
  if (!is_packed)
    return;
  lc_edit_thin(&context->editor, trace, is_scalar_arithmetic,
               LC_MAX(context->binary_loop->shape.vector_width, 1));
  lc_edit_delete_if(&context->editor, trace, is_shuffle);
  LC_EACH (traced, *trace)
    if (lc_text_equal(traced->insn->mnemonic, "fadda")) // SVE's ordered sum
      lc_edit_replace(&context->editor, traced, LC_OP_ADD_SUB, traced->insn->element_bits,
                      context->vector_bits / traced->insn->element_bits);
  if (context->build.has_fma &&
      context->metrics.flop_mul > 0) // and is then fused, as in a dot product
    LC_EACH (traced, *trace)
      if (is_scalar_arithmetic(traced))
        lc_edit_replace(&context->editor, traced, LC_OP_FMA, traced->insn->element_bits,
                        128 / traced->insn->element_bits);
}

static struct lc_finding ordered_sum(const struct lc_rule_context *context) {
  return (struct lc_finding){
      .change = lc_ask_reordering(context),
      .reason = "It is vectorized, but adds the lanes one by one to keep their order.",
      // Its chain is still there, with one link for each vector.
      .gain = fmin(lc_gain_by_edit(context, add_lanes_at_once), context->factor),
      .is_upper_bound =
          context->binary_loop->shape.vector_width <= 1 || lc_walks_with_gaps(context),
      .changes_rounding = true};
}

static struct lc_build_change ask_accumulators(const struct lc_rule_context *context,
                                               unsigned copies) {
  const struct lc_shape *shape = &context->binary_loop->shape;
  if (context->build.producer.family == LC_COMPILER_CLANG && shape->vector_width > 1)
    return lc_ask_interleave(context, copies * LC_MAX(shape->interleave, 1));
  return LC_BY_HAND(LC_SAY(context,
                           "keep %u partial results in an array, and combine them after the loop",
                           copies * LC_MAX(shape->vector_width, 1)));
}

// The fewest that give nearly all of the gain.
static struct lc_finding more_accumulators(const struct lc_rule_context *context) {
  const struct lc_shape *shape = &context->binary_loop->shape;
  unsigned present =
      context->build.producer.family == LC_COMPILER_CLANG ? LC_MAX(shape->interleave, 1) : 1;
  struct lc_finding best = {.gain = 1, .changes_rounding = lc_reduces_floats(context)};
  for (unsigned copies = 2; copies * present <= MAX_ACCUMULATORS; copies *= 2) {
    double gain = lc_gain_by_new_main(context, lc_unrolled_main(context, copies, true));
    if (!(gain > 1.1 * best.gain))
      continue;
    best.gain = gain;
    best.change = ask_accumulators(context, copies);
    best.reason =
        LC_SAY(context, "Each %s waits for the one before; %u chains would run side by side.",
               chain_insn(context, context->timing->chain_step)->mnemonic, copies * present);
  }
  return best;
}

static bool waits_for(const struct lc_rule_context *context, enum lc_recurrence_kind kind) {
  return lc_timing_is_limited_by(context->timing, LC_BOTTLENECK_DEPENDENCY) &&
         context->timing->chain_kind == kind;
}

// A scalar reduction is for the rule that vectorizes it, and one in memory for that of reloads.
struct lc_finding lc_advise_dependency_chain(const struct lc_rule_context *context) {
  if (!waits_for(context, LC_RECURRENCE_REGISTER) && !waits_for(context, LC_RECURRENCE_MEMORY))
    return LC_NO_FINDING;
  const struct lc_insn *insn = chain_insn(context, context->timing->chain_step);
  double cycles = context->timing->bounds[LC_BOTTLENECK_DEPENDENCY];
  if (lc_serial_cycles(context) > 0.9 * cycles)
    return (struct lc_finding){
        .action = "interleave independent instances of the loop, such as several rows at once",
        .reason =
            LC_SAY(context, "Each iteration waits %.1f cycles for the one before, through %s.",
                   cycles / context->factor, insn->mnemonic),
        .gain = independent_gain(context, 1),
        .is_upper_bound = true};
  if (!context->vector_bits || !insn->is_simd || context->loop_cost->paths.count > 1)
    return LC_NO_FINDING;
  return lc_adds_in_order(context) ? ordered_sum(context) : more_accumulators(context);
}

static void forget_merges(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    lc_edit_break_false_dependency(&context->editor, traced);
}

struct lc_finding lc_advise_false_dependency(const struct lc_rule_context *context) {
  if (!waits_for(context, LC_RECURRENCE_FALSE_DEPENDENCY))
    return LC_NO_FINDING;
  const struct lc_insn *insn = chain_insn(context, context->timing->chain_kind_step);
  const char *level = lc_producer_flag_value(&context->build.producer, "-O");
  bool saves_space = level && (*level == 's' || *level == 'z');
  return (struct lc_finding){
      .change = saves_space
                    ? lc_ask_number(context, LC_REQUEST_LEVEL, 2)
                    : LC_BY_HAND(
                          "zero that destination first, with an intrinsic or a compiler that does"),
      .reason =
          LC_SAY(context, "%s waits for the old value of its destination, which it does not need.",
                 insn->mnemonic),
      .gain = insn->merges ? lc_gain_by_edit(context, forget_merges) : independent_gain(context, 1),
      .is_upper_bound = true};
}

struct lc_finding lc_advise_store_forwarding(const struct lc_rule_context *context) {
  if (!waits_for(context, LC_RECURRENCE_FAILED_FORWARDING))
    return LC_NO_FINDING;
  const struct lc_insn *load = chain_insn(context, context->timing->chain_kind_step);
  struct lc_build_change change = lc_ask(context, LC_REQUEST_KEEP_SCALAR);
  if (context->binary_loop->shape.vector_width <= 1 || lc_build_change_is_empty(change))
    change = LC_BY_HAND("write the value whole, or read it in the pieces that were written");
  return (struct lc_finding){
      .change = change,
      .reason = LC_SAY(context,
                       "A load of %u bytes overlaps only part of a recent store, and waits "
                       "until that reaches the cache.",
                       load->access.bytes),
      .gain = independent_gain(context, LC_MAX(context->binary_loop->shape.vector_width, 1)),
      .is_upper_bound = true};
}
