// Loops that take too many or too few source iterations at a time.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"

enum { UNROLL = 4, MOST_UNROLLED_STEPS = 24 };

static bool is_work(const struct lc_step *step) {
  return !step->controls_loop;
}

static void halve(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  lc_trace_thin(inquiry, trace, is_work, 1, 2);
}

// The course with half as many copies of the body in its main loop, and no tail as wide as that.
static struct lc_course halved(const struct lc_inquiry *inquiry, const struct lc_course *course) {
  struct lc_course half = *course;
  half.pieces = (__typeof__(half.pieces)){0};
  uint32_t factor = 0;
  LC_EACH (piece, course->pieces)
    factor = piece->is_main ? piece->factor / 2 : factor;
  LC_EACH (listed, course->pieces) {
    struct lc_piece piece = *listed;
    if (piece.is_main) {
      struct lc_trace body = lc_edit_apply(inquiry, halve, piece.body);
      double cycles = lc_unplaced_cycles(inquiry, &body);
      piece.factor = factor;
      piece.cycles *= cycles / piece.body_cycles;
      piece.body = lc_arena_copy(inquiry->arena, &body, 1, sizeof body);
      piece.body_cycles = cycles;
    }
    if (piece.is_main || piece.factor < factor)
      LC_PUSH(inquiry->arena, &half.pieces, piece);
  }
  return half;
}

static const char *dealt(const struct lc_inquiry *inquiry, unsigned factor) {
  double now = 0, then = 0;
  LC_EACH (trips, inquiry->trips) {
    now += trips->share * (double)(trips->trip_count - trips->trip_count % inquiry->factor);
    then += trips->share * (double)(trips->trip_count - trips->trip_count % factor);
  }
  const char *present = LC_SAY(
      inquiry, "In steps of %u, the main loop takes %.0f of %s%.0f iterations", inquiry->factor,
      now, inquiry->trips.count > 1 ? "a mean of " : "the ", inquiry->trips.mean);
  return factor == 1
             ? LC_SAY(inquiry, "%s, which does not pay for its guards.", present)
             : LC_SAY(inquiry, "%s; in steps of %u it would take %.0f.", present, factor, then);
}

static void consider(const struct lc_inquiry *inquiry, const struct lc_course *course,
                     unsigned factor, struct lc_build_change change, struct lc_finding *best) {
  double gain = inquiry->entry_cycles / lc_inquiry_entry_cycles(inquiry, course);
  if (!lc_build_change_is_empty(change) && gain > best->gain * 1.02) {
    best->gain = gain;
    best->change = change;
    best->reason = dealt(inquiry, factor);
  }
}

// A narrower copy that the compiler already made shows what it would make of the whole loop.
static void consider_tails(const struct lc_inquiry *inquiry, struct lc_finding *best) {
  LC_EACH (piece, inquiry->course.pieces) {
    unsigned lanes = inquiry->subject->match->copies[piece->loop].shape.vector_width;
    bool is_scalar = piece->factor == 1;
    if (piece->is_main || !inquiry->vector_bits || !lanes || (!is_scalar && lanes != piece->factor))
      continue;
    struct lc_course course = lc_course_narrowed(&inquiry->course, piece->factor, inquiry->arena);
    consider(inquiry, &course, piece->factor,
             is_scalar ? lc_ask(inquiry, LC_REQUEST_KEEP_SCALAR)
                       : lc_ask_number(inquiry, LC_REQUEST_ONE_VECTOR_OF_WIDTH, lanes),
             best);
  }
}

struct lc_finding lc_advise_short_trip_count(const struct lc_inquiry *inquiry) {
  const struct lc_shape *shape = &inquiry->copy->shape;
  if (!inquiry->trips.count || !shape->vector_width || lc_is_written_with_intrinsics(inquiry) ||
      inquiry->course.pieces.count + inquiry->course.remainders.count < 2)
    return LC_NO_FINDING;
  struct lc_finding best = {.gain = 1,
                            .changes_rounding = lc_reduces_floats(inquiry) &&
                                                (inquiry->vector_bits || shape->interleave > 1)};
  struct lc_course course = inquiry->course;
  for (unsigned copies = shape->factor / shape->vector_width; copies % 2 == 0 && copies;) {
    copies /= 2;
    course = halved(inquiry, &course);
    struct lc_build_change change = inquiry->vector_bits || shape->interleave > 1
                                        ? lc_ask_interleave(inquiry, copies)
                                        : lc_ask_unroll(inquiry, copies);
    consider(inquiry, &course, copies * shape->vector_width, change, &best);
  }
  consider_tails(inquiry, &best);
  return best;
}

static bool can_unroll(const struct lc_inquiry *inquiry) {
  const struct lc_copy *copy = inquiry->copy;
  return inquiry->timed->paths.count == 1 && copy->body.exits == 1 &&
         copy->body.counter.block != LC_NO_INDEX && copy->shape.vector_width &&
         !lc_inquiry_has_pragma(inquiry, "unroll") &&
         !lc_inquiry_has_pragma(inquiry, "interleave") &&
         // GCC takes no second pragma beside an OpenMP one.
         !lc_inquiry_has_pragma(inquiry, "omp simd");
}

struct lc_finding lc_advise_loop_overhead(const struct lc_inquiry *inquiry) {
  const struct lc_shape *shape = &inquiry->copy->shape;
  if (!can_unroll(inquiry) || shape->factor != shape->vector_width ||
      inquiry->metrics.array_access_efficiency < 100 || // it then waits for the cache instead
      inquiry->trace->count > MOST_UNROLLED_STEPS ||
      lc_producer_has_flag(&inquiry->build.producer, "-funroll-loops -funroll-all-loops",
                           "-fno-unroll-loops"))
    return LC_NO_FINDING;
  struct lc_build_change change =
      inquiry->vector_bits ? lc_ask_interleave(inquiry, UNROLL) : lc_ask_unroll(inquiry, UNROLL);
  return (struct lc_finding){
      .change = change,
      .reason =
          LC_SAY(inquiry, "It is not unrolled, so it counts and branches once in %zu instructions.",
                 inquiry->trace->count),
      .gain = lc_gain_by_new_main(inquiry, lc_unrolled_main(inquiry, UNROLL, false)),
      .changes_rounding = inquiry->vector_bits &&
                          inquiry->build.producer.family == LC_COMPILER_CLANG &&
                          lc_reduces_floats(inquiry)};
}
