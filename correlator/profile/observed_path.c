// A path's weight only says how often it ran relative to the function's other paths. One measured
// rate fixes the scale. Say a loop ran 10 million iterations a second and has 2 s of samples, and
// its paths weigh 0.01 together. Then a weight of 1 stands for 2,000 million runs, both in that
// loop and in the loops inside it.
#include "profile/observed_path.h"

#include "image/address_map.h"

#include <math.h>

// The share of a loop's iterations that may be mere upper bounds.
static const double max_bounds = 0.05;
// The error that sampling itself, armed breakpoints and a changing clock rate leave in any speed.
static const double least_error = 0.05;
// The error of the trip count of a loop whose entries were only met under way.
static const double unseen_entry_error = 0.5;

uint32_t lc_outermost_loop(const struct lc_cfg *cfg, uint32_t loop) {
  while (loop != LC_NO_INDEX && cfg->loops.items[loop].parent != LC_NO_INDEX)
    loop = cfg->loops.items[loop].parent;
  return loop;
}

struct lc_observed_paths lc_observed_paths_of(const struct lc_profile_module *profile,
                                              const struct lc_cfg *cfg, uint32_t loop) {
  uint64_t owner = loop == LC_NO_INDEX ? cfg->function->parts.items[0].start
                                       : lc_loop_owner(lc_header_address(cfg, loop));
  size_t first = owner ? LC_RANK(profile->observed_paths, owner - 1) : 0;
  size_t count = LC_RANK(profile->observed_paths, owner) - first;
  return (struct lc_observed_paths){count ? profile->observed_paths.items + first : NULL, count, 0};
}

double lc_weighed_iterations(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                             uint32_t loop) {
  double iterations = 0;
  if (cfg->loops.items[loop].children.count) {
    struct lc_observed_paths own = lc_observed_paths_of(profile, cfg, loop);
    LC_EACH (path, own)
      iterations += lc_observed_path_is_complete(path) ? path->weight : 0;
    return iterations > 0 ? iterations : NAN;
  }
  struct lc_observed_paths around =
      lc_observed_paths_of(profile, cfg, cfg->loops.items[loop].parent);
  double bounds = 0;
  LC_EACH (path, around)
    LC_EACH (node, path->nodes)
      if (node->address == lc_header_address(cfg, loop)) {
        double *sum = path->kind == LC_OBSERVED_PATH_BOUND ? &bounds : &iterations;
        *sum += path->weight * (double)node->iterations;
      }
  return iterations > 0 && bounds < max_bounds * iterations ? iterations + bounds : NAN;
}

double lc_loop_seconds(const struct lc_samples *samples, const struct lc_cfg *cfg, uint32_t loop) {
  double seconds = 0;
  LC_EACH (block, cfg->loops.items[loop].blocks) {
    struct lc_range range = cfg->blocks.items[*block].range;
    seconds += lc_samples_within(samples, range.start, range.end).seconds;
  }
  return seconds;
}

static const struct lc_iteration_rate *rate_of(const struct lc_profile_module *profile,
                                               const struct lc_cfg *cfg, uint32_t loop) {
  const struct lc_iteration_rate *rate = LC_FIND(profile->rates, lc_header_address(cfg, loop));
  return rate && rate->iterations && rate->seconds ? rate : NULL;
}

double lc_weight_scale(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                       uint32_t loop) {
  for (; loop != LC_NO_INDEX; loop = cfg->loops.items[loop].parent) {
    const struct lc_iteration_rate *rate = rate_of(profile, cfg, loop);
    if (rate)
      return rate->iterations / rate->seconds * lc_loop_seconds(&profile->samples, cfg, loop) /
             lc_weighed_iterations(profile, cfg, loop);
  }
  return NAN;
}

struct lc_trip_error lc_trip_error_of(const struct lc_profile_module *profile,
                                      const struct lc_cfg *cfg, uint32_t loop) {
  const struct lc_trip_error *error = LC_FIND(profile->trip_errors, lc_header_address(cfg, loop));
  return error ? *error : (struct lc_trip_error){.chance = NAN, .guesses = NAN};
}

// A loop with no rate of its own also has the errors of the trip counts that lead to it.
struct lc_iteration_errors lc_iteration_errors_of(const struct lc_profile_module *profile,
                                                  const struct lc_cfg *cfg, uint32_t loop) {
  for (double error = least_error; loop != LC_NO_INDEX; loop = cfg->loops.items[loop].parent) {
    const struct lc_iteration_rate *rate = rate_of(profile, cfg, loop);
    if (rate)
      return (struct lc_iteration_errors){hypot(error, rate->count_error),
                                          hypot(error, rate->rate_error), rate->timed_seconds};
    struct lc_trip_error trips = lc_trip_error_of(profile, cfg, loop);
    error =
        hypot(error, isnan(trips.chance) ? unseen_entry_error : hypot(trips.chance, trips.guesses));
  }
  return (struct lc_iteration_errors){NAN, NAN, NAN};
}

double lc_iterations_if_sure(double iterations, struct lc_iteration_errors errors) {
  return errors.rate >= LC_MAX_RATE_ERROR ? NAN : iterations;
}
