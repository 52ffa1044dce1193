#include "advice/rule_context.h"

#include "base/text.h"
#include "cost/error_paths.h"
#include "model/packing.h"

#include <math.h>

static bool sets_errno(const struct lc_timed_loop *timed) {
  for (size_t path = 0; path < timed->paths.count; path++)
    LC_EACH (step, timed->paths.items[path].trace)
      if (timed->is_error_path[path] && lc_operation_checked_by(step->callee) == LC_OP_SQRT)
        return true;
  return false;
}

static struct lc_trace body_of(const struct lc_inquiry *inquiry) {
  const struct lc_code *code = inquiry->subject->match->code;
  const struct lc_trace *all = &inquiry->copy->body.trace;
  const struct lc_timed_loop *timed = inquiry->timed;
  bool *is_skipped = LC_NEW(inquiry->arena, bool, code->insns.count);
  for (int is_error = 1; is_error >= 0; is_error--)
    for (size_t path = 0; path < timed->paths.count; path++)
      if (timed->is_error_path[path] == is_error)
        LC_EACH (step, timed->paths.items[path].trace)
          is_skipped[lc_code_index(code, step->insn)] = is_error;
  struct lc_trace body = {0};
  LC_EACH (step, *all)
    if (!is_skipped[lc_code_index(code, step->insn)])
      LC_PUSH(inquiry->arena, &body, *step);
  return body;
}

// A few packed instructions from the SLP vectorizer do not make it a vector loop.
static unsigned vector_bits_of(const struct lc_inquiry *inquiry) {
  if (inquiry->copy->shape.vector_width <= 1 &&
      !(inquiry->metrics.vectorization_ratio[LC_WORK_ALL] >= 50))
    return 0;
  const struct lc_packing *packings = lc_packing_of(&inquiry->body, inquiry->arena);
  unsigned bits = 0;
  for (size_t at = 0; at < inquiry->body.count; at++)
    if (packings[at].is_packable && packings[at].lanes > 1)
      bits = LC_MAX(bits, packings[at].lanes * packings[at].element_bits);
  return bits;
}

double lc_inquiry_entry_cycles(const struct lc_inquiry *inquiry, const struct lc_course *course) {
  return lc_course_mean_entry(inquiry->subject->model, course, &inquiry->trips, inquiry->arena)
      .cycles;
}

static void choose_trips(struct lc_inquiry *inquiry) {
  const struct lc_subject *subject = inquiry->subject;
  struct lc_trips *trips = &inquiry->trips;
  if (subject->trips)
    LC_EACH (seen, *subject->trips)
      if (seen->trip_count)
        LC_PUSH(inquiry->arena, trips, *seen);
  if (!trips->count && subject->trip_count)
    LC_PUSH(inquiry->arena, trips, {subject->trip_count, 1});
  double total = 0;
  LC_EACH (seen, *trips)
    total += seen->share;
  LC_EACH (seen, *trips) {
    seen->share /= total;
    trips->mean += seen->share * (double)seen->trip_count;
  }
  inquiry->entry_cycles =
      inquiry->course.pieces.count ? lc_inquiry_entry_cycles(inquiry, &inquiry->course) : NAN;
  if (isnan(inquiry->entry_cycles))
    trips->count = 0;
}

struct lc_inquiry lc_inquiry_of(const struct lc_subject *subject, struct lc_arena *arena) {
  const struct lc_copy *copy = subject->copy;
  struct lc_inquiry inquiry = {
      .subject = subject,
      .cpu = subject->cpu,
      .copy = copy,
      .instance = copy->instance,
      .build = lc_build_of(subject, arena),
      .is_innermost = !subject->match->code->cfg->loops.items[copy->body.loop].children.count,
      .factor = LC_MAX(copy->shape.factor, 1),
      .arena = arena};
  inquiry.timed = &subject->timed[copy->body.loop];
  inquiry.trace = &inquiry.timed->paths.items[inquiry.timed->typical].trace;
  inquiry.timing = &inquiry.timed->timings[inquiry.timed->typical];
  inquiry.sets_errno = sets_errno(inquiry.timed);
  inquiry.body = body_of(&inquiry);
  inquiry.metrics = lc_metrics_of(&inquiry.body, subject->cpu);
  inquiry.vector_bits = vector_bits_of(&inquiry);
  if (copy->instance)
    inquiry.course = lc_course_of(subject->match, copy, subject->timed, arena);
  choose_trips(&inquiry);
  return inquiry;
}

unsigned lc_inquiry_count(const struct lc_inquiry *inquiry, bool (*test)(const struct lc_step *)) {
  unsigned count = 0;
  LC_EACH (step, inquiry->body)
    count += test(step);
  return count;
}

bool lc_walks_with_gaps(const struct lc_inquiry *inquiry) {
  LC_EACH (step, inquiry->body)
    if (lc_step_moves_data(step) && lc_magnitude(step->address.advance) / inquiry->factor >
                                        LC_MIN(step->insn->access.bytes, 8U))
      return true;
  return false;
}

// GCC often starts an entry from where the last one ended.
static double shift_from_last_end(const struct lc_inquiry *inquiry, uint32_t header,
                                  struct lc_value *start) {
  const struct lc_body *body = &inquiry->copy->body;
  struct lc_dataflow *flow = inquiry->subject->match->flow;
  struct lc_sum sum = lc_value_as_sum(start);
  struct lc_value *carried = sum.count == 1 ? sum.items[0].value : NULL;
  if (!carried || carried->kind != LC_VALUE_CARRIED || carried->block != header ||
      carried->terms.count != 2 || !body->counter.iterations)
    return NAN;
  struct lc_value *next = lc_value_input(carried, 1);
  struct lc_change change = lc_loop_change(flow, body->loop, next);
  if (change.motion != LC_MOTION_CONSTANT)
    return NAN;
  struct lc_value *last = lc_value_add(&flow->values, lc_loop_first_value(flow, body->loop, next),
                                       (int64_t)(body->counter.iterations - 1), change.step);
  struct lc_value *shift = lc_value_add(&flow->values, last, -1, carried);
  return lc_value_is_constant(shift) ? fabs((double)shift->constant * (double)sum.items[0].scale)
                                     : NAN;
}

double lc_shift_per_entry(const struct lc_inquiry *inquiry, const struct lc_step *step) {
  const struct lc_match *match = inquiry->subject->match;
  const struct lc_body *body = &inquiry->copy->body;
  const struct lc_loop *loops = match->code->cfg->loops.items;
  uint32_t around = loops[body->loop].parent;
  if (around == LC_NO_INDEX)
    return 0;
  if (!step->address.stream || step->address.stream > body->streams.count)
    return NAN;
  struct lc_value *start = body->streams.items[step->address.stream - 1].start;
  struct lc_change change = lc_loop_change(match->flow, around, start);
  return change.motion == LC_MOTION_CONSTANT
             ? (double)lc_magnitude(change.step->constant)
             : shift_from_last_end(inquiry, loops[around].header, start);
}

bool lc_is_written_with_intrinsics(const struct lc_inquiry *inquiry) {
  const struct lc_code *code = inquiry->subject->match->code;
  LC_EACH (step, inquiry->body) {
    const char *file = code->locations[lc_code_index(code, step->insn)].at.file;
    if (file &&
        (lc_text_ends_with(file, "intrin.h") || lc_text_starts_with(lc_path_name(file), "arm_")))
      return true;
  }
  // clang's intrinsics leave no lines of their own, but there a source iteration is a whole vector.
  return inquiry->vector_bits && inquiry->instance && !inquiry->instance->is_from_lines &&
         inquiry->copy->shape.vector_width == 1 && !inquiry->instance->source->accesses.count;
}

bool lc_inquiry_has_pragma(const struct lc_inquiry *inquiry, const char *words) {
  if (inquiry->instance)
    LC_EACH (pragma, inquiry->instance->source->pragmas)
      if (strstr(pragma->text, words))
        return true;
  return false;
}

const char *lc_inquiry_arrays(const struct lc_inquiry *inquiry,
                              bool (*test)(const struct lc_source_access *)) {
  enum { MOST_NAMES = 4 };
  struct lc_strings names = {0};
  if (inquiry->instance)
    LC_EACH (access, inquiry->instance->source->accesses)
      if (access->array && test(access) && !lc_strings_contain(&names, access->array))
        LC_PUSH(inquiry->arena, &names, access->array);
  if (names.count <= 1)
    return names.count ? names.items[0] : NULL;
  const char *last = names.count > MOST_NAMES ? "others" : LC_LAST(names);
  names.count = LC_MIN(names.count, MOST_NAMES) - 1;
  return lc_arena_printf(inquiry->arena, "%s and %s", lc_strings_join(inquiry->arena, &names, ", "),
                         last);
}

const char *lc_inquiry_counted(const struct lc_inquiry *inquiry, double count, const char *noun) {
  const char *ending = count == 1 ? "" : lc_text_ends_with(noun, "s") ? "es" : "s";
  return lc_arena_printf(inquiry->arena, "%.0f %s%s", count, noun, ending);
}
