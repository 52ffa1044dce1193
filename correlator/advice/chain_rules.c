// Loops whose iterations wait for each other.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"
#include "base/text.h"
#include "model/packing.h"

#include <math.h>

enum { MOST_ACCUMULATORS = 8 };

static const struct lc_insn *chain_insn(const struct lc_inquiry *inquiry, uint32_t step) {
  return inquiry->trace->items[step].insn;
}

// If no iteration waited for another, and each took `repeats` times the instructions.
static double independent_gain(const struct lc_inquiry *inquiry, unsigned repeats) {
  struct lc_model_options options = {.has_free_iterations = true, .ignores_placement = true};
  double cycles =
      lc_model_loop_with(inquiry->subject->model, inquiry->trace, options, inquiry->arena).cycles;
  const struct lc_timed_loop *timed = inquiry->timed;
  double saved = timed->weights[timed->typical] * (inquiry->timing->cycles - repeats * cycles);
  return lc_gain_by_cycles(inquiry, timed->cycles - saved);
}

static bool is_scalar_arithmetic(const struct lc_step *step) {
  return lc_insn_is_fp_arithmetic(step->insn) && step->insn->lanes == 1;
}

static bool is_shuffle(const struct lc_step *step) {
  return lc_insn_is_shuffle(step->insn);
}

// One vector addition stands for those of all its lanes.
static void add_lanes_at_once(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  bool is_packed = false;
  LC_EACH (step, *trace)
    is_packed |= step->insn->lanes > 1 && !step->insn->is_register_move;
  if (!is_packed)
    return;
  lc_trace_thin(inquiry, trace, is_scalar_arithmetic, 1,
                LC_MAX(inquiry->copy->shape.vector_width, 1));
  lc_trace_drop_if(inquiry, trace, is_shuffle);
  LC_EACH (step, *trace)
    if (lc_text_equal(step->insn->mnemonic, "fadda")) // SVE's ordered sum
      lc_step_become(inquiry, step, LC_OP_ADD_SUB, step->insn->element_bits,
                     inquiry->vector_bits / step->insn->element_bits);
  if (inquiry->build.has_fma &&
      inquiry->metrics.flop_mul > 0) // and is then fused, as in a dot product
    LC_EACH (step, *trace)
      if (is_scalar_arithmetic(step))
        lc_step_become(inquiry, step, LC_OP_FMA, step->insn->element_bits,
                       128 / step->insn->element_bits);
}

static struct lc_finding ordered_sum(const struct lc_inquiry *inquiry) {
  return (struct lc_finding){
      .change = lc_ask_reordering(inquiry),
      .reason = "It is vectorized, but adds the lanes one by one to keep their order.",
      // Its chain is still there, with one link for each vector.
      .gain = fmin(lc_gain_by_edit(inquiry, add_lanes_at_once), inquiry->factor),
      .is_upper_bound = inquiry->copy->shape.vector_width <= 1 || lc_walks_with_gaps(inquiry),
      .changes_rounding = true};
}

static struct lc_build_change ask_accumulators(const struct lc_inquiry *inquiry, unsigned copies) {
  const struct lc_shape *shape = &inquiry->copy->shape;
  if (inquiry->build.producer.family == LC_COMPILER_CLANG && shape->vector_width > 1)
    return lc_ask_interleave(inquiry, copies * LC_MAX(shape->interleave, 1));
  return LC_BY_HAND(LC_SAY(inquiry,
                           "keep %u partial results in an array, and combine them after the loop",
                           copies * LC_MAX(shape->vector_width, 1)));
}

// The fewest that give nearly all of the gain.
static struct lc_finding more_accumulators(const struct lc_inquiry *inquiry) {
  const struct lc_shape *shape = &inquiry->copy->shape;
  unsigned present =
      inquiry->build.producer.family == LC_COMPILER_CLANG ? LC_MAX(shape->interleave, 1) : 1;
  struct lc_finding best = {.gain = 1, .changes_rounding = lc_reduces_floats(inquiry)};
  for (unsigned copies = 2; copies * present <= MOST_ACCUMULATORS; copies *= 2) {
    double gain = lc_gain_by_new_main(inquiry, lc_unrolled_main(inquiry, copies, true));
    if (!(gain > 1.1 * best.gain))
      continue;
    best.gain = gain;
    best.change = ask_accumulators(inquiry, copies);
    best.reason =
        LC_SAY(inquiry, "Each %s waits for the one before; %u chains would run side by side.",
               chain_insn(inquiry, inquiry->timing->chain_step)->mnemonic, copies * present);
  }
  return best;
}

static bool waits_for(const struct lc_inquiry *inquiry, enum lc_chain kind) {
  return lc_timing_is_limited_by(inquiry->timing, LC_BOTTLENECK_DEPENDENCY) &&
         inquiry->timing->chain_kind == kind;
}

// A scalar reduction is for the rule that vectorizes it, and one in memory for that of reloads.
struct lc_finding lc_advise_dependency_chain(const struct lc_inquiry *inquiry) {
  if (!waits_for(inquiry, LC_CHAIN_REGISTER) && !waits_for(inquiry, LC_CHAIN_MEMORY))
    return LC_NO_FINDING;
  const struct lc_insn *insn = chain_insn(inquiry, inquiry->timing->chain_step);
  double cycles = inquiry->timing->bounds[LC_BOTTLENECK_DEPENDENCY];
  if (lc_serial_cycles(inquiry) > 0.9 * cycles)
    return (struct lc_finding){
        .action = "interleave independent instances of the loop, such as several rows at once",
        .reason =
            LC_SAY(inquiry, "Each iteration waits %.1f cycles for the one before, through %s.",
                   cycles / inquiry->factor, insn->mnemonic),
        .gain = independent_gain(inquiry, 1),
        .is_upper_bound = true};
  if (!inquiry->vector_bits || !insn->is_simd || inquiry->timed->paths.count > 1)
    return LC_NO_FINDING;
  return lc_adds_in_order(inquiry) ? ordered_sum(inquiry) : more_accumulators(inquiry);
}

static void forget_merges(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  LC_EACH (step, *trace)
    if (step->insn->merges) {
      struct lc_insn *insn = lc_step_own(inquiry, step);
      lc_regs_remove(&insn->reads, insn->merges);
    }
}

struct lc_finding lc_advise_false_dependency(const struct lc_inquiry *inquiry) {
  if (!waits_for(inquiry, LC_CHAIN_FALSE_DEPENDENCY))
    return LC_NO_FINDING;
  const struct lc_insn *insn = chain_insn(inquiry, inquiry->timing->chain_kind_step);
  const char *level = lc_producer_flag_value(&inquiry->build.producer, "-O");
  bool saves_space = level && (*level == 's' || *level == 'z');
  return (struct lc_finding){
      .change = saves_space
                    ? lc_ask_number(inquiry, LC_REQUEST_LEVEL, 2)
                    : LC_BY_HAND(
                          "zero that destination first, with an intrinsic or a compiler that does"),
      .reason =
          LC_SAY(inquiry, "%s waits for the old value of its destination, which it does not need.",
                 insn->mnemonic),
      .gain = insn->merges ? lc_gain_by_edit(inquiry, forget_merges) : independent_gain(inquiry, 1),
      .is_upper_bound = true};
}

struct lc_finding lc_advise_store_forwarding(const struct lc_inquiry *inquiry) {
  if (!waits_for(inquiry, LC_CHAIN_FAILED_FORWARDING))
    return LC_NO_FINDING;
  const struct lc_insn *load = chain_insn(inquiry, inquiry->timing->chain_kind_step);
  struct lc_build_change change = lc_ask(inquiry, LC_REQUEST_KEEP_SCALAR);
  if (inquiry->copy->shape.vector_width <= 1 || lc_build_change_is_empty(change))
    change = LC_BY_HAND("write the value whole, or read it in the pieces that were written");
  return (struct lc_finding){
      .change = change,
      .reason = LC_SAY(inquiry,
                       "A load of %u bytes overlaps only part of a recent store, and waits "
                       "until that reaches the cache.",
                       load->access.bytes),
      .gain = independent_gain(inquiry, LC_MAX(inquiry->copy->shape.vector_width, 1)),
      .is_upper_bound = true};
}
