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

// Over the trip counts, or in the steady state if there are none.
static double cycles_per_iteration(const struct lc_analyst *analyst, const struct lc_match *match,
                                   const struct lc_copy *version, const struct lc_timed_loop *timed,
                                   const struct lc_trips *trips) {
  if (!trips->count)
    return version->shape.factor ? timed[version->body.loop].cycles / version->shape.factor : NAN;
  LC_SCRATCH(scratch);
  struct lc_course course = lc_course_of(match, version, timed, &scratch);
  double cycles = 0, iterations = 0;
  LC_EACH (seen, *trips)
    if (seen->trip_count) {
      cycles += seen->share * lc_course_run(analyst->model, &course, seen->trip_count).cycles;
      iterations += seen->share * (double)seen->trip_count;
    }
  return cycles / iterations;
}

// The time that a main or fallback loop ran the bulk, with that of its peels and tails.
static double seconds_of_version(const struct lc_match *match, const struct lc_copy *version,
                                 const struct lc_timed_loop *timed,
                                 const struct lc_source_loop_profile *profile) {
  double seconds = timed[version->body.loop].activity.seconds;
  if (!(version->roles & LC_ROLE_MAIN))
    return version->roles & LC_ROLE_FALLBACK ? fmin(seconds, profile->fallback_seconds) : 0;
  // Entries that are too short for any main loop reach a tail that several of them share.
  if (seconds > 0 ||
      (version == lc_instance_main(match, version->instance) && !profile->main_seconds))
    seconds += profile->peel_seconds + profile->tail_seconds;
  return seconds;
}

// The parts of a distributed loop add up. Other versions are alternatives: they count by the
// iterations that a profile shows they took, and without one the main loops count alike.
static double cycles_of_versions(const struct lc_analyst *analyst, const struct lc_match *match,
                                 const struct lc_instance *instance,
                                 const struct lc_timed_loop *timed, const struct lc_trips *trips,
                                 const struct lc_source_loop_profile *profile) {
  bool is_distributed = instance->transformations & LC_DISTRIBUTED;
  bool ran = profile->seconds > 0 && instance->is_multi_versioned && !is_distributed;
  double total = 0, weights = 0;
  LC_EACH (loop, instance->loops) {
    const struct lc_copy *copy = &match->copies[*loop];
    double share =
        ran ? seconds_of_version(match, copy, timed, profile) : (copy->roles & LC_ROLE_MAIN) != 0;
    if (copy->wraps_copy || !share)
      continue;
    double cycles = cycles_per_iteration(analyst, match, copy, timed, trips);
    double weight = ran ? share / cycles : 1;
    total += weight * cycles;
    weights += weight;
  }
  return !weights ? NAN : is_distributed ? total : total / weights;
}

void lc_cost_source_loop(const struct lc_analyst *analyst, const struct lc_match *match,
                         const struct lc_instance *instance, const struct lc_timed_loop *timed,
                         struct lc_source_loop_result *result) {
  result->trip_count = constant_trip_count(match, instance);
  result->has_constant_trip_count = result->trip_count != 0;
  if (instance->fate == LC_FATE_UNROLLED && result->trip_count)
    result->cycles_per_iteration =
        lc_unrolled_cycles(analyst->model, match, instance) / (double)result->trip_count;
  if (result->trip_count && analyst->module->profile)
    lc_trips_fix(&result->profile.trips, result->trip_count, analyst->results);
  if (!instance->loops.count)
    return;
  if (!result->trip_count && !holds_open_loop(match, instance))
    result->trip_count = analyst->module->trip_count;

  struct lc_trips trips = {.items = &(struct lc_trip_share){result->trip_count, 1},
                           .count = result->trip_count != 0};
  if (!result->trip_count && result->profile.trips.mean > 0) {
    trips = result->profile.trips;
    result->has_measured_trip_count = true;
    result->trip_count = (uint64_t)fmax(1, round(trips.mean));
  }
  LC_EACH (loop, result->loops)
    if (isnan((*loop)->cost.cycles))
      return;
  result->cycles_per_iteration =
      cycles_of_versions(analyst, match, instance, timed, &trips, &result->profile);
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
