// Loops that take too many or too few source iterations at a time.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"

enum { UNROLL = 4, MAX_UNROLLED_STEPS = 24 };

static bool is_work(const struct lc_trace_insn *traced) {
  return !traced->controls_loop;
}

static void halve(const struct lc_rule_context *context, struct lc_trace *trace) {
  lc_edit_thin(&context->editor, trace, is_work, 2);
}

// The entry plan with half as many copies of the body in its main loop, and no tail as wide as
// that.
static struct lc_entry_plan halved(const struct lc_rule_context *context,
                                   const struct lc_entry_plan *plan) {
  struct lc_entry_plan half = *plan;
  half.entry_loops = (__typeof__(half.entry_loops)){0};
  uint32_t factor = 0;
  LC_EACH (entry_loop, plan->entry_loops)
    factor = entry_loop->is_main ? entry_loop->factor / 2 : factor;
  LC_EACH (listed, plan->entry_loops) {
    struct lc_entry_loop entry_loop = *listed;
    if (entry_loop.is_main) {
      struct lc_trace body = lc_edited(context, halve, entry_loop.body);
      double cycles = lc_unplaced_cycles(context, &body);
      entry_loop.factor = factor;
      entry_loop.cycles *= cycles / entry_loop.body_cycles;
      entry_loop.body = lc_arena_copy(context->arena, &body, 1, sizeof body);
      entry_loop.body_cycles = cycles;
    }
    if (entry_loop.is_main || entry_loop.factor < factor)
      LC_PUSH(context->arena, &half.entry_loops, entry_loop);
  }
  return half;
}

static const char *dealt(const struct lc_rule_context *context, unsigned factor) {
  double now = 0, then = 0;
  LC_EACH (trips, context->trips) {
    now += trips->share * (double)(trips->trip_count - trips->trip_count % context->factor);
    then += trips->share * (double)(trips->trip_count - trips->trip_count % factor);
  }
  const char *present = LC_SAY(
      context, "In steps of %u, the main loop takes %.0f of %s%.0f iterations", context->factor,
      now, context->trips.count > 1 ? "a mean of " : "the ", context->trips.mean);
  return factor == 1
             ? LC_SAY(context, "%s, which does not pay for its guards.", present)
             : LC_SAY(context, "%s; in steps of %u it would take %.0f.", present, factor, then);
}

static void consider(const struct lc_rule_context *context, const struct lc_entry_plan *plan,
                     unsigned factor, struct lc_build_change change, struct lc_finding *best) {
  double gain = context->entry_cycles / lc_rule_context_entry_cycles(context, plan);
  if (!lc_build_change_is_empty(change) && gain > best->gain * 1.02) {
    best->gain = gain;
    best->change = change;
    best->reason = dealt(context, factor);
  }
}

// A narrower copy that the compiler already made shows what it would make of the whole loop.
static void consider_tails(const struct lc_rule_context *context, struct lc_finding *best) {
  LC_EACH (entry_loop, context->plan.entry_loops) {
    unsigned lanes = context->input->match->binary_loops[entry_loop->loop].shape.vector_width;
    bool is_scalar = entry_loop->factor == 1;
    if (entry_loop->is_main || !context->vector_bits || !lanes ||
        (!is_scalar && lanes != entry_loop->factor))
      continue;
    struct lc_entry_plan plan =
        lc_entry_plan_narrowed(&context->plan, entry_loop->factor, context->arena);
    consider(context, &plan, entry_loop->factor,
             is_scalar ? lc_ask(context, LC_REQUEST_KEEP_SCALAR)
                       : lc_ask_number(context, LC_REQUEST_ONE_VECTOR_OF_WIDTH, lanes),
             best);
  }
}

struct lc_finding lc_advise_short_trip_count(const struct lc_rule_context *context) {
  const struct lc_shape *shape = &context->binary_loop->shape;
  if (!context->trips.count || !shape->vector_width || lc_is_written_with_intrinsics(context) ||
      context->plan.entry_loops.count + context->plan.remainders.count < 2)
    return LC_NO_FINDING;
  struct lc_finding best = {.gain = 1,
                            .changes_rounding = lc_reduces_floats(context) &&
                                                (context->vector_bits || shape->interleave > 1)};
  struct lc_entry_plan plan = context->plan;
  for (unsigned copies = shape->factor / shape->vector_width; copies % 2 == 0 && copies;) {
    copies /= 2;
    plan = halved(context, &plan);
    struct lc_build_change change = context->vector_bits || shape->interleave > 1
                                        ? lc_ask_interleave(context, copies)
                                        : lc_ask_unroll(context, copies);
    consider(context, &plan, copies * shape->vector_width, change, &best);
  }
  consider_tails(context, &best);
  return best;
}

static bool can_unroll(const struct lc_rule_context *context) {
  const struct lc_binary_loop *binary_loop = context->binary_loop;
  return context->loop_cost->paths.count == 1 && binary_loop->body.exits == 1 &&
         binary_loop->body.counter.block != LC_NO_INDEX && binary_loop->shape.vector_width &&
         !lc_rule_context_has_pragma(context, "unroll") &&
         !lc_rule_context_has_pragma(context, "interleave") &&
         // GCC takes no second pragma beside an OpenMP one.
         !lc_rule_context_has_pragma(context, "omp simd");
}

struct lc_finding lc_advise_loop_overhead(const struct lc_rule_context *context) {
  const struct lc_shape *shape = &context->binary_loop->shape;
  if (!can_unroll(context) || shape->factor != shape->vector_width ||
      context->metrics.array_access_efficiency < 100 || // it then waits for the cache instead
      context->trace->count > MAX_UNROLLED_STEPS ||
      lc_producer_has_flag(&context->build.producer, "-funroll-loops -funroll-all-loops",
                           "-fno-unroll-loops"))
    return LC_NO_FINDING;
  struct lc_build_change change =
      context->vector_bits ? lc_ask_interleave(context, UNROLL) : lc_ask_unroll(context, UNROLL);
  return (struct lc_finding){
      .change = change,
      .reason =
          LC_SAY(context, "It is not unrolled, so it counts and branches once in %zu instructions.",
                 context->trace->count),
      .gain = lc_gain_by_new_main(context, lc_unrolled_main(context, UNROLL, false)),
      .changes_rounding = context->vector_bits &&
                          context->build.producer.family == LC_COMPILER_CLANG &&
                          lc_reduces_floats(context)};
}
