// A gain is a ratio of two answers of the model. Where code lies across cache lines is chance, and
// changes with any edit, so neither answer counts it.
#include "advice/gain.h"

#include "base/text.h"
#include "model/packing.h"

#include <math.h>

// What a vector loop adds to each entry: a guard and the count for its tail, and the sum of its
// lanes.
static const double GUARD_CYCLES = 1.5, REDUCTION_CYCLES = 3;
// Below this gain in the steady state, an edit is not followed through the whole course.
static const double LEAST_RATIO = 1.02;

static struct lc_timing unplaced_timing(const struct lc_inquiry *inquiry,
                                        const struct lc_trace *trace) {
  return lc_model_loop_with(inquiry->subject->model, trace,
                            (struct lc_model_options){.ignores_placement = true}, inquiry->arena);
}

double lc_unplaced_cycles(const struct lc_inquiry *inquiry, const struct lc_trace *trace) {
  return unplaced_timing(inquiry, trace).cycles;
}

static double unplaced_path_cycles(const struct lc_inquiry *inquiry,
                                   const struct lc_timed_loop *timed, size_t path) {
  return timed->timings[path].alignment_cycles > 0
             ? lc_unplaced_cycles(inquiry, &timed->paths.items[path].trace)
             : timed->timings[path].cycles;
}

static double unplaced_mean(const struct lc_inquiry *inquiry) {
  double cycles = 0;
  for (size_t path = 0; path < inquiry->timed->paths.count; path++)
    cycles += inquiry->timed->weights[path] * unplaced_path_cycles(inquiry, inquiry->timed, path);
  return cycles;
}

static struct lc_piece edited_piece(const struct lc_inquiry *inquiry, lc_edit *edit,
                                    struct lc_piece piece) {
  const struct lc_timed_loop *timed = &inquiry->subject->timed[piece.loop];
  piece.cycles = 0;
  for (size_t path = 0; path < timed->paths.count; path++) {
    if (timed->weights[path] == 0)
      continue;
    struct lc_trace trace = lc_edit_apply(inquiry, edit, &timed->paths.items[path].trace);
    double cycles = timed->timings[path].cycles * lc_unplaced_cycles(inquiry, &trace) /
                    unplaced_path_cycles(inquiry, timed, path);
    piece.cycles += timed->weights[path] * cycles;
    if (path == timed->typical) {
      piece.body = lc_arena_copy(inquiry->arena, &trace, 1, sizeof trace);
      piece.body_cycles = cycles;
    }
  }
  return piece;
}

double lc_gain_by_edit(const struct lc_inquiry *inquiry, lc_edit *edit) {
  if (!inquiry->trips.count) {
    struct lc_piece main = {.loop = inquiry->copy->body.loop};
    return inquiry->timed->cycles / edited_piece(inquiry, edit, main).cycles;
  }
  struct lc_course course = inquiry->course;
  course.pieces = (__typeof__(course.pieces)){0};
  bool differs = false;
  LC_EACH (piece, inquiry->course.pieces) {
    LC_PUSH(inquiry->arena, &course.pieces, edited_piece(inquiry, edit, *piece));
    differs |= fabs(log(piece->cycles / LC_LAST(course.pieces).cycles)) > log(LEAST_RATIO);
  }
  return differs ? inquiry->entry_cycles / lc_inquiry_entry_cycles(inquiry, &course) : 1;
}

// Short entries overlap, and so may already be faster than the steady state.
double lc_gain_by_cycles(const struct lc_inquiry *inquiry, double cycles) {
  double now = inquiry->timed->cycles, iterations = 0;
  if (!inquiry->trips.count)
    return now / cycles;
  LC_EACH (trips, inquiry->trips)
    iterations += trips->share * floor((double)trips->trip_count / inquiry->factor);
  double in_main = fmin(iterations * now, inquiry->entry_cycles);
  return inquiry->entry_cycles / (inquiry->entry_cycles - in_main +
                                  fmin(iterations * cycles, fmax(in_main, in_main * cycles / now)));
}

// What the present loops take for a few iterations, or for none: the guards and the final
// reduction.
static double leftover_cycles(const struct lc_inquiry *inquiry, uint64_t count) {
  struct lc_model *model = inquiry->subject->model;
  double cycles = count ? lc_course_run(model, &inquiry->course, count).cycles
                        : lc_course_run(model, &inquiry->course, inquiry->factor).cycles -
                              inquiry->timed->cycles;
  return isnan(cycles) ? (double)count * inquiry->timed->cycles / inquiry->factor : fmax(cycles, 0);
}

double lc_gain_by_new_main(const struct lc_inquiry *inquiry, struct lc_new_main main) {
  double steady = unplaced_mean(inquiry) / inquiry->factor / main.cycles;
  if (!inquiry->trips.count || !(steady > LEAST_RATIO))
    return steady;
  double cycles = 0;
  LC_EACH (trips, inquiry->trips) {
    uint64_t left = trips->trip_count % main.factor, taken = trips->trip_count - left;
    cycles += trips->share * ((double)taken * main.cycles + (taken ? main.entry_cycles : 0) +
                              leftover_cycles(inquiry, left));
  }
  return fmin(steady, inquiry->entry_cycles / cycles);
}

static struct lc_whatif_subject whatif_subject(const struct lc_inquiry *inquiry,
                                               const struct lc_trace *trace) {
  const struct lc_subject *subject = inquiry->subject;
  return (struct lc_whatif_subject){subject->cpu, subject->model, subject->decoder, trace,
                                    inquiry->timing};
}

double lc_serial_cycles(const struct lc_inquiry *inquiry) {
  struct lc_whatif_subject subject = whatif_subject(inquiry, inquiry->trace);
  return lc_serial_recurrence(&subject, inquiry->arena);
}

bool lc_adds_in_order(const struct lc_inquiry *inquiry) {
  if (!inquiry->vector_bits || inquiry->timing->bounds[LC_BOTTLENECK_DEPENDENCY] == 0)
    return false;
  const struct lc_insn *insn = inquiry->trace->items[inquiry->timing->chain_step].insn;
  return insn->is_float && (insn->lanes == 1 || lc_text_equal(insn->mnemonic, "fadda"));
}

// Vector code runs both sides of every branch.
static void flatten(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  LC_EACH (step, *trace) {
    if (step->insn->operation == LC_OP_CONTROL && !step->controls_loop)
      lc_step_drop(inquiry, step);
    step->jumps = step == &LC_LAST(*trace);
  }
}

// clang interleaves a loop that it vectorizes: by 4 with AVX, and else by 2 on most CPUs.
static unsigned usual_interleave(const struct lc_inquiry *inquiry, unsigned bits) {
  if (inquiry->vector_bits || inquiry->build.producer.family != LC_COMPILER_CLANG)
    return 1;
  return inquiry->build.arch == LC_ARCH_X86_64 && bits > 128 ? 4 : 2;
}

struct lc_new_main lc_widened_main(const struct lc_inquiry *inquiry, struct lc_widening how,
                                   bool is_independent) {
  struct lc_trace flat = lc_edit_apply(inquiry, flatten, &inquiry->body);
  struct lc_whatif_subject subject = whatif_subject(inquiry, &flat);
  struct lc_wide_bounds wide = lc_whatif_widened(&subject, how);
  unsigned interleave = usual_interleave(inquiry, how.bits);
  double chain = inquiry->timing->bounds[LC_BOTTLENECK_DEPENDENCY];
  double cycles = wide.throughput;
  if (lc_adds_in_order(inquiry))
    wide.serial = chain;
  if (!isnan(cycles) && !is_independent)
    cycles = fmax(cycles, fmax(wide.serial, chain / wide.factor / interleave));
  struct lc_new_main main = {.factor = wide.factor *
                                       (inquiry->vector_bits ? inquiry->factor : interleave),
                             .lanes = wide.factor,
                             .cycles = cycles / inquiry->factor};
  if (!inquiry->vector_bits)
    main.entry_cycles = GUARD_CYCLES + (chain > inquiry->factor ? REDUCTION_CYCLES : 0);
  return main;
}

struct lc_new_main lc_unrolled_main(const struct lc_inquiry *inquiry, unsigned copies,
                                    bool splits_sums) {
  struct lc_trace unrolled = {0};
  for (unsigned copy = 0; copy < copies; copy++)
    LC_EACH (step, *inquiry->trace)
      if (copy == copies - 1 || !lc_step_only_counts(step)) {
        LC_PUSH(inquiry->arena, &unrolled, *step);
        struct lc_address *address = &LC_LAST(unrolled).address;
        address->offset = (int64_t)((uint64_t)address->offset + copy * (uint64_t)address->advance);
        address->advance = (int64_t)(copies * (uint64_t)address->advance);
      }
  struct lc_timing timing = unplaced_timing(inquiry, &unrolled);
  if (splits_sums) {
    timing.bounds[LC_BOTTLENECK_DEPENDENCY] /= copies;
    timing.cycles = 0;
    for (enum lc_bottleneck bound = 0; bound < LC_BOTTLENECK_COUNT; bound++)
      timing.cycles = fmax(timing.cycles, timing.bounds[bound]);
  }
  return (struct lc_new_main){.factor = copies * inquiry->factor,
                              .cycles = timing.cycles / copies / inquiry->factor,
                              .entry_cycles = GUARD_CYCLES + (splits_sums ? 1 : 0)};
}
