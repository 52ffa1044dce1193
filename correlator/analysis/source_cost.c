// The cost of a source loop, from those of its binary loops.
#include "analysis/cost.h"
#include "model/course.h"

#include <math.h>

enum { LARGEST_SHOWN_MULTIPLE = 64 };

static uint64_t constant_trip_count(const struct lc_match *match,
                                    const struct lc_instance *instance) {
  const struct lc_source_loop *source = instance->source;
  if (source->has_early_exit || source->is_shared_out)
    return 0;
  if (source->trip_count.known && source->trip_count.value > 0)
    return (uint64_t)source->trip_count.value;
  // Inlining may have made it a constant.
  if (instance->loops.count != 1)
    return 0;
  const struct lc_copy *only = &match->copies[instance->loops.items[0]];
  uint64_t trips = only->body.exits == 1 ? only->body.counter.iterations * only->shape.factor : 0;
  LC_EACH (remainder, instance->remainders)
    trips += trips && remainder->insns.count ? remainder->most_iterations : 0;
  return trips;
}

static bool holds_open_loop(const struct lc_match *match, const struct lc_instance *instance) {
  const struct lc_cfg *cfg = match->code->cfg;
  LC_EACH (loop, instance->loops)
    LC_EACH (block, cfg->loops.items[*loop].blocks) {
      const struct lc_instance *inner = match->copies[cfg->blocks.items[*block].loop].instance;
      if (inner != instance && (!inner || !constant_trip_count(match, inner)))
        return true;
    }
  return false;
}

static double cycles_per_iteration(const struct lc_analyst *analyst, const struct lc_match *match,
                                   const struct lc_copy *main, const struct lc_timed_loop *timed,
                                   uint64_t trip_count) {
  if (!trip_count)
    return main->shape.factor ? timed[main->body.loop].cycles / main->shape.factor : NAN;
  LC_SCRATCH(scratch);
  struct lc_course course = lc_course_of(match, main, timed, &scratch);
  return lc_course_run(analyst->model, &course, trip_count).cycles / (double)trip_count;
}

// The parts of a distributed loop add up. Other main loops are alternatives, and count alike.
void lc_cost_source_loop(const struct lc_analyst *analyst, const struct lc_match *match,
                         const struct lc_instance *instance, const struct lc_timed_loop *timed,
                         struct lc_source_loop_result *result) {
  result->trip_count = constant_trip_count(match, instance);
  result->has_constant_trip_count = result->trip_count != 0;
  if (instance->fate == LC_FATE_UNROLLED && result->trip_count)
    result->cycles_per_iteration =
        lc_unrolled_cycles(analyst->model, match, instance) / (double)result->trip_count;
  if (!instance->loops.count)
    return;
  if (!result->trip_count && !holds_open_loop(match, instance))
    result->trip_count = analyst->module->trip_count;

  double total = 0, mains = 0;
  for (size_t at = 0; at < instance->loops.count; at++) {
    const struct lc_copy *copy = &match->copies[instance->loops.items[at]];
    if (isnan(result->loops.items[at]->cost.cycles))
      return;
    if (copy->roles & LC_ROLE_MAIN && !copy->wraps_copy) {
      total += cycles_per_iteration(analyst, match, copy, timed, result->trip_count);
      mains++;
    }
  }
  if (mains)
    result->cycles_per_iteration =
        instance->transformations & LC_DISTRIBUTED ? total : total / mains;
}

static int compare_counts(const void *left, const void *right) {
  return LC_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// The first multiple of the main loop's factor at which it beats the scalar loop behind it.
static uint64_t find_break_even(struct lc_model *model, const struct lc_course *course,
                                const struct lc_copy *main, struct lc_arena *arena) {
  uint32_t scalar_factor = 0;
  LC_EACH (piece, course->pieces)
    if (!piece->is_main && !course->match->copies[piece->loop].shape.is_packed)
      scalar_factor = LC_MAX(scalar_factor, piece->factor);
  if (!scalar_factor || scalar_factor >= main->shape.factor)
    return 0;
  struct lc_course scalar = lc_course_narrowed(course, scalar_factor, arena);
  for (uint64_t multiple = 1; multiple <= LARGEST_SHOWN_MULTIPLE; multiple += (multiple + 3) / 4) {
    uint64_t trips = multiple * main->shape.factor;
    if (lc_course_run(model, course, trips).cycles < lc_course_run(model, &scalar, trips).cycles)
      return trips;
  }
  return LC_NEVER;
}

void lc_cost_by_trip_count(const struct lc_analyst *analyst, const struct lc_match *match,
                           const struct lc_instance *instance, const struct lc_timed_loop *timed,
                           struct lc_source_loop_result *result) {
  const struct lc_copy *main = lc_instance_main(match, instance);
  if (!main || result->has_constant_trip_count || isnan(result->cycles_per_iteration))
    return;
  LC_SCRATCH(scratch);
  struct lc_course course = lc_course_of(match, main, timed, &scratch);
  // The worst cases are just short of a full iteration of the main loop.
  uint64_t factor = LC_MAX(main->shape.factor, 4);
  uint64_t counts[] = {1,
                       factor / 2,
                       factor - 1,
                       factor,
                       2 * factor - 1,
                       2 * factor,
                       8 * factor,
                       LARGEST_SHOWN_MULTIPLE * factor,
                       result->trip_count};
  qsort(counts, LC_COUNT_OF(counts), sizeof *counts, compare_counts);
  for (size_t at = 0; at < LC_COUNT_OF(counts); at++) {
    if (!counts[at] || (at && counts[at] == counts[at - 1]))
      continue;
    struct lc_course_run run = lc_course_run(analyst->model, &course, counts[at]);
    if (!isnan(run.cycles))
      LC_PUSH(analyst->results, &result->by_trip_count, run);
  }
  result->break_even = find_break_even(analyst->model, &course, main, &scratch);
}
