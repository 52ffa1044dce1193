// A gain is the ratio of two answers of the model: for the loop as it is, and as it would be. Where
// code lies across cache lines is chance, and changes with any edit, so neither answer counts it.
//
// With known trip counts both answers are for a whole entry. Take 27 iterations of a scalar loop
// that needs 2 cycles for each, and a new main loop that takes 16 at 0.25 cycles each. The entry
// falls from 54 cycles to 16 * 0.25 + 1.5 for the guards + 11 * 2 = 27.5, so the gain is about 2,
// where the steady state would promise 8.
#include "advice/gain.h"

#include "base/text.h"
#include "model/packing.h"

#include <math.h>

// What a vector loop adds to each entry: a guard and the count for its tail, and the sum of its
// lanes.
static const double GUARD_CYCLES = 1.5, REDUCTION_CYCLES = 3;
// Below this gain in the steady state, an edit is not followed through the whole entry plan.
static const double MIN_RATIO = 1.02;

struct lc_trace lc_edited(const struct lc_rule_context *context, lc_edit_fn *edit,
                          const struct lc_trace *trace) {
  struct lc_trace draft = lc_edit_begin(&context->editor, trace);
  edit(context, &draft);
  return lc_edit_finish(&context->editor, &draft, trace);
}

static struct lc_timing unplaced_timing(const struct lc_rule_context *context,
                                        const struct lc_trace *trace) {
  struct lc_model_options options = {.ignores_placement = true};
  return lc_model_loop_with(context->model, trace, options, context->arena);
}

double lc_unplaced_cycles(const struct lc_rule_context *context, const struct lc_trace *trace) {
  return unplaced_timing(context, trace).cycles;
}

static double unplaced_path_cycles(const struct lc_rule_context *context,
                                   const struct lc_loop_cost *loop_cost, size_t path) {
  if (loop_cost->timings[path].alignment_cycles > 0)
    return lc_unplaced_cycles(context, &loop_cost->paths.items[path].trace);
  return loop_cost->timings[path].cycles;
}

static struct lc_entry_loop edited_entry_loop(const struct lc_rule_context *context,
                                              lc_edit_fn *edit, struct lc_entry_loop entry_loop) {
  const struct lc_loop_cost *loop_cost = &context->loop_costs[entry_loop.loop];
  entry_loop.cycles = 0;
  for (size_t path = 0; path < loop_cost->paths.count; path++) {
    if (loop_cost->weights[path] == 0)
      continue;
    struct lc_trace trace = lc_edited(context, edit, &loop_cost->paths.items[path].trace);
    double cycles = loop_cost->timings[path].cycles * lc_unplaced_cycles(context, &trace) /
                    unplaced_path_cycles(context, loop_cost, path);
    entry_loop.cycles += loop_cost->weights[path] * cycles;
    if (path == loop_cost->typical) {
      entry_loop.body = lc_arena_copy(context->arena, &trace, 1, sizeof trace);
      entry_loop.body_cycles = cycles;
    }
  }
  return entry_loop;
}

double lc_gain_by_plan(const struct lc_rule_context *context, const struct lc_entry_plan *plan) {
  return context->entry.cycles /
         lc_entry_plan_mean(context->model, plan, &context->trips, context->arena).cycles;
}

double lc_gain_by_edit(const struct lc_rule_context *context, lc_edit_fn *edit) {
  if (!context->trips.count) {
    struct lc_entry_loop main = {.loop = context->loop};
    return context->loop_cost->cycles / edited_entry_loop(context, edit, main).cycles;
  }
  struct lc_entry_plan plan = context->plan;
  plan.entry_loops = (__typeof__(plan.entry_loops)){0};
  bool differs = false;
  LC_EACH (entry_loop, context->plan.entry_loops) {
    LC_PUSH(context->arena, &plan.entry_loops, edited_entry_loop(context, edit, *entry_loop));
    differs |= fabs(log(entry_loop->cycles / LC_LAST(plan.entry_loops).cycles)) > log(MIN_RATIO);
  }
  return differs ? lc_gain_by_plan(context, &plan) : 1;
}

// Short entries overlap, and so may already be faster than the steady state.
double lc_gain_by_cycles(const struct lc_rule_context *context, double cycles) {
  double now = context->loop_cost->cycles, iterations = 0; // of the main loop, in one entry
  if (!context->trips.count)
    return now / cycles;
  LC_EACH (entry_loop, context->plan.entry_loops)
    if (entry_loop->is_main)
      iterations = context->entry.runs[entry_loop - context->plan.entry_loops.items];
  double in_main = fmin(iterations * now, context->entry.cycles);
  double new_in_main = fmin(iterations * cycles, fmax(in_main, in_main * cycles / now));
  return context->entry.cycles / (context->entry.cycles - in_main + new_in_main);
}

// What the present loops take for a few iterations, or for none: the guards and the final
// reduction.
static double leftover_cycles(const struct lc_rule_context *context, uint64_t count) {
  double cycles =
      lc_entry_cost(context->model, &context->plan, count ? count : context->factor).cycles;
  if (isnan(cycles))
    return (double)count * context->loop_cost->cycles / context->factor;
  return fmax(count ? cycles : cycles - context->loop_cost->cycles, 0);
}

double lc_gain_by_new_main(const struct lc_rule_context *context, struct lc_new_main main) {
  const struct lc_loop_cost *loop_cost = context->loop_cost;
  double now = 0;
  for (size_t path = 0; path < loop_cost->paths.count; path++)
    now += loop_cost->weights[path] * unplaced_path_cycles(context, loop_cost, path);
  double steady = now / context->factor / main.cycles;
  if (!context->trips.count || !(steady > MIN_RATIO))
    return steady;
  double cycles = 0;
  LC_EACH (trips, context->trips) {
    uint64_t left = trips->trip_count % main.factor, taken = trips->trip_count - left;
    cycles += trips->share * ((double)taken * main.cycles + (taken ? main.entry_cycles : 0) +
                              leftover_cycles(context, left));
  }
  return fmin(steady, context->entry.cycles / cycles);
}

bool lc_adds_in_order(const struct lc_rule_context *context) {
  if (!context->vector_bits || context->timing->bounds[LC_BOTTLENECK_DEPENDENCY] == 0)
    return false;
  const struct lc_insn *insn = context->trace->items[context->timing->chain_insn].insn;
  return insn->is_float && (insn->lanes == 1 || lc_text_equal(insn->mnemonic, "fadda"));
}

// Vector code runs both sides of every branch.
static void if_convert(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace) {
    if (traced->insn->operation == LC_OP_CONTROL && !traced->controls_loop)
      lc_edit_delete(&context->editor, traced);
    traced->jumps = traced == &LC_LAST(*trace);
  }
}

// clang interleaves a loop that it vectorizes: by 4 with AVX, and else by 2 on most CPUs.
static unsigned usual_interleave(const struct lc_rule_context *context, unsigned bits) {
  if (context->vector_bits || !context->is_clang)
    return 1;
  return context->build.arch == LC_ARCH_X86_64 && bits > 128 ? 4 : 2;
}

struct lc_new_main lc_widened_main(const struct lc_rule_context *context, struct lc_widening how,
                                   bool is_independent) {
  struct lc_trace flat = lc_edited(context, if_convert, &context->body);
  struct lc_whatif_subject input = {context->cpu, context->model, context->editor.decoder,
                                    .trace = &flat};
  struct lc_wide_bounds wide = lc_whatif_widened(&input, how);
  unsigned interleave = usual_interleave(context, how.bits);
  double chain = context->timing->bounds[LC_BOTTLENECK_DEPENDENCY];
  double cycles = wide.throughput;
  if (lc_adds_in_order(context))
    wide.serial = chain;
  if (!isnan(cycles) && !is_independent)
    cycles = fmax(cycles, fmax(wide.serial, chain / wide.factor / interleave));
  unsigned copies = context->vector_bits ? context->factor : interleave;
  struct lc_new_main main = {wide.factor * copies, wide.factor, .cycles = cycles / context->factor};
  if (!context->vector_bits)
    main.entry_cycles = GUARD_CYCLES + (chain > context->factor ? REDUCTION_CYCLES : 0);
  return main;
}

struct lc_new_main lc_unrolled_main(const struct lc_rule_context *context, unsigned copies,
                                    bool splits_sums) {
  struct lc_trace unrolled = {0};
  for (unsigned copy = 0; copy < copies; copy++)
    LC_EACH (traced, *context->trace)
      if (copy == copies - 1 || !lc_trace_insn_only_counts(traced)) {
        LC_PUSH(context->arena, &unrolled, *traced);
        struct lc_address *address = &LC_LAST(unrolled).address;
        address->offset = (int64_t)((uint64_t)address->offset + copy * (uint64_t)address->advance);
        address->advance = (int64_t)(copies * (uint64_t)address->advance);
      }
  struct lc_timing timing = unplaced_timing(context, &unrolled);
  if (splits_sums) {
    timing.bounds[LC_BOTTLENECK_DEPENDENCY] /= copies;
    timing.cycles = lc_largest_bound(&timing, 0);
  }
  return (struct lc_new_main){.factor = copies * context->factor,
                              .cycles = timing.cycles / copies / context->factor,
                              .entry_cycles = GUARD_CYCLES + (splits_sums ? 1 : 0)};
}

double lc_gain_by_independence(const struct lc_rule_context *context, unsigned repeats) {
  struct lc_model_options options = {.ignores_carried_dependencies = true,
                                     .ignores_placement = true};
  struct lc_timing timing =
      lc_model_loop_with(context->model, context->trace, options, context->arena);
  const struct lc_loop_cost *cost = context->loop_cost;
  double saved = cost->weights[cost->typical] * (context->timing->cycles - repeats * timing.cycles);
  return lc_gain_by_cycles(context, cost->cycles - saved);
}
