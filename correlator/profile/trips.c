// A source loop's trip counts come from the entries that replays followed from start to end.
//
// A loop that is entered once and runs for seconds is only ever met under way. Its count is then
// estimated from the iterations that were left, which is the German tank problem: if k samples fell
// evenly in entries of one length, and the most that was left is m, the length is about m * (k + 1)
// / k. Four samples with 200, 400, 600 and 800 iterations left give 1000.
#include "profile/trips.h"

#include "profile/entries.h"
#include "profile/observed_path.h"

#include <float.h>
#include <math.h>

enum { MAX_SHARES = 32 };
// Whole entries stand for all, unless they hold less than this share of the iterations.
static const double min_followed = 0.1;
// The share of the iterations that may be in doubt in a count that is called exact.
static const double max_uncertain = 0.05;
// The error of a count that comes from how often an exit was taken, or from unequal entries under
// way.
static const double estimate_error = 0.4;

const struct lc_trips lc_unknown_trips = {.mean = NAN,
                                          .entries = NAN,
                                          .iterations = NAN,
                                          .mean_error = NAN,
                                          .errors = {NAN, NAN, NAN},
                                          .as_fallback = NAN};

struct lc_interval lc_interval_around(double figure, double error) {
  return (struct lc_interval){figure / exp(error), figure * exp(error)};
}

struct lc_interval lc_trip_count_interval(const struct lc_trips *trips) {
  struct lc_interval interval = lc_interval_around(trips->mean, trips->mean_error);
  if (trips->basis == LC_TRIPS_AT_MOST && !isnan(interval.low))
    interval.low = 0;
  return interval;
}

struct lc_interval lc_entries_interval(const struct lc_trips *trips) {
  struct lc_interval interval =
      lc_interval_around(trips->entries, hypot(trips->errors.count, trips->mean_error));
  if (trips->basis == LC_TRIPS_AT_MOST)
    interval.high = INFINITY;
  return interval;
}

void lc_trips_fix(struct lc_trips *trips, uint64_t trip_count, struct lc_arena *arena) {
  trips->basis = LC_TRIPS_CONSTANT;
  trips->mean = (double)trip_count;
  trips->mean_error = 0;
  trips->entries = trips->iterations / trips->mean;
  trips->count = 0;
  LC_PUSH(arena, trips, {trip_count, 1});
}

static int compare_entries(const void *left, const void *right) {
  const struct lc_entry *a = left, *b = right;
  return LC_COMPARE(a->iterations, b->iterations);
}

static double work_of(const struct lc_entry *entry) {
  return entry->path->weight * entry->iterations;
}

// tally.c explains the method.
static void thin(struct lc_trips *trips) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct lc_bin) items = {0};
  LC_EACH (one, *trips)
    LC_PUSH(&scratch, &items,
            {one->share, .size = one->share * (1 + (double)one->trip_count / trips->mean)});
  trips->count = 0;
  for (struct lc_bin bin = {0}; bin.end < items.count;) {
    bin = lc_bin_from(items.items, bin.end, items.count, 2.5 / MAX_SHARES);
    trips->items[trips->count++] =
        (struct lc_trip_share){trips->items[bin.median].trip_count, bin.weight};
  }
}

static void count_whole(struct lc_trips *trips, const struct lc_entries *entries,
                        struct lc_trip_error error, struct lc_arena *arena) {
  double weight = 0, work = 0, bound = 0, rough = 0;
  LC_EACH (entry, *entries) {
    if (!lc_observed_path_is_complete(entry->path) || entry->path->weight <= 0)
      continue;
    uint64_t trip_count = (uint64_t)round(fmin(entry->iterations, 0x1p52));
    if (!trips->count || LC_LAST(*trips).trip_count != trip_count)
      LC_PUSH(arena, trips, {trip_count, 0});
    LC_LAST(*trips).share += entry->path->weight;
    trips->entries_seen += entry->path->seen;
    weight += entry->path->weight;
    work += work_of(entry);
    if (entry->path->kind == LC_OBSERVED_PATH_BOUND)
      *(entry->is_estimate ? &rough : &bound) += work_of(entry);
    rough += entry->path->weight * entry->error;
  }
  LC_EACH (share, *trips)
    share->share /= weight;
  trips->mean = work / weight;
  trips->mean_error = hypot(hypot(error.chance, error.guesses), fmin(rough / work, estimate_error));
  bool is_rough = rough > max_uncertain * work || error.guesses > max_uncertain;
  trips->basis = is_rough ? LC_TRIPS_ESTIMATED : LC_TRIPS_COUNTED;
  if (bound > max_uncertain * work)
    trips->basis = LC_TRIPS_AT_MOST;
  if (trips->count > MAX_SHARES)
    thin(trips);
}

// On average a sample leaves half of an entry to run. If twice the mean is near the maximum, the
// entries are taken to be alike, and the maximum is the far better estimator.
static void estimate_from_rests(struct lc_trips *trips, const struct lc_entries *entries,
                                struct lc_arena *arena) {
  double time = 0, left = 0, most = 0, seen = 0;
  LC_EACH (entry, *entries)
    if (entry->path->kind == LC_OBSERVED_PATH_REST) {
      time += work_of(entry);
      left += work_of(entry) * entry->iterations;
      most = fmax(most, entry->iterations);
      seen += (double)entry->path->seen;
    }
  if (seen < 2 || time <= 0)
    return;
  bool are_alike = 2 * left / time > most * (1 - 2 / sqrt(3 * seen));
  trips->basis = LC_TRIPS_ESTIMATED;
  trips->mean = round(fmin(are_alike ? most * (seen + 1) / seen : 2 * left / time, 0x1p52));
  // The maximum of k draws falls short by over 3 / k once in 20 times.
  trips->mean_error = are_alike ? 3 / seen : hypot(2 / sqrt(3 * seen), estimate_error);
  LC_PUSH(arena, trips, {(uint64_t)trips->mean, 1});
}

// The total from the loops' own paths. It is NaN unless all the binary loops have child loops.
static double iterations_by_own_paths(const struct lc_profile_module *profile,
                                      const struct lc_match *match,
                                      const struct lc_instance *instance) {
  double iterations = 0;
  LC_EACH (loop, instance->loops) {
    const struct lc_binary_loop *binary_loop = &match->binary_loops[*loop];
    if (!match->code->cfg->loops.items[*loop].children.count || !binary_loop->shape.factor ||
        binary_loop->wraps_sibling)
      return NAN;
    if (lc_observed_paths_of(profile, match->code->cfg, *loop).count)
      iterations += lc_weighed_iterations(profile, match->code->cfg, *loop) *
                    lc_weight_scale(profile, match->code->cfg, *loop) * binary_loop->shape.factor;
  }
  return iterations > 0 && !(instance->transformations & LC_DISTRIBUTED) ? iterations : NAN;
}

// The binary loop with the most time, whose speed turns the weights into counts.
static uint32_t longest_loop(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                             const struct lc_instance *instance) {
  uint32_t longest = LC_NO_INDEX;
  double most = -1;
  LC_EACH (loop, instance->loops) {
    double seconds = lc_loop_seconds(&profile->samples, cfg, *loop);
    if (seconds > most && !isnan(lc_weight_scale(profile, cfg, *loop))) {
      most = seconds;
      longest = *loop;
    }
  }
  return longest;
}

// The errors of its binary loops, each by its share of the iterations.
static struct lc_trip_error trip_error_of(const struct lc_profile_module *profile,
                                          const struct lc_match *match,
                                          const struct lc_instance *instance) {
  double iterations = 0, chance = 0, guesses = 0;
  LC_EACH (loop, instance->loops) {
    struct lc_trip_error error = lc_trip_error_of(profile, match->code->cfg, *loop);
    double weight = lc_weighed_iterations(profile, match->code->cfg, *loop);
    // A loop that may have left early has no such weight.
    weight = (isnan(weight) ? DBL_MIN : weight) * match->binary_loops[*loop].shape.factor;
    if (!error.replays)
      continue;
    iterations += weight;
    chance += weight * error.chance;
    guesses += weight * error.guesses;
  }
  return (struct lc_trip_error){.chance = chance / iterations, .guesses = guesses / iterations};
}

struct lc_trips lc_trips_of(const struct lc_profile_module *profile, const struct lc_match *match,
                            const struct lc_instance *instance, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_trips trips = lc_unknown_trips;
  struct lc_entries entries = lc_entries_of(profile, match, instance, &scratch);
  double followed = 0, work = 0, timed_work = 0, iterations = 0, as_tail = 0, as_fallback = 0;
  LC_EACH (entry, entries) {
    followed += lc_observed_path_is_complete(entry->path) ? work_of(entry) : 0;
    work += work_of(entry);
    timed_work += isnan(entry->runs) ? 0 : work_of(entry);
    iterations += isnan(entry->runs) ? 0 : entry->runs * entry->iterations;
    as_tail += entry->path->weight * entry->as_tail;
    as_fallback += entry->path->weight * entry->as_fallback;
  }
  trips.errors = lc_iteration_errors_of(profile, match->code->cfg,
                                        longest_loop(profile, match->code->cfg, instance));
  trips.iterations =
      lc_iterations_if_sure(iterations_by_own_paths(profile, match, instance), trips.errors);
  if (!(work > 0)) // also where a factor is not known
    return trips;
  LC_SORT(entries, compare_entries);
  if (followed >= min_followed * work)
    count_whole(&trips, &entries, trip_error_of(profile, match, instance), arena);
  else
    estimate_from_rests(&trips, &entries, arena);
  trips.as_fallback = as_fallback / (as_tail + as_fallback);
  if (isnan(trips.iterations) && iterations > 0 && timed_work > (1 - max_uncertain) * work &&
      trips.basis != LC_TRIPS_AT_MOST)
    trips.iterations = lc_iterations_if_sure(iterations, trips.errors);
  trips.entries = trips.iterations / trips.mean;
  return trips;
}
