// Finds a function's observed paths in a profile, and turns their weights into counts.
#pragma once

#include "flow/cfg.h"
#include "profile/tally.h"

static inline uint64_t lc_header_address(const struct lc_cfg *cfg, uint32_t loop) {
  return cfg->blocks.items[cfg->loops.items[loop].header].range.start;
}

// A function may start with a loop's header, so the two owners are told apart by a byte.
static inline uint64_t lc_loop_owner(uint64_t header) {
  return header + 1;
}

// The outermost loop around `loop`, or that loop itself. LC_NO_INDEX stays so.
uint32_t lc_outermost_loop(const struct lc_cfg *cfg, uint32_t loop);

// The paths through one iteration of a loop, or through the function for LC_NO_INDEX.
struct lc_observed_paths lc_observed_paths_of(const struct lc_profile_module *profile,
                                              const struct lc_cfg *cfg, uint32_t loop);
// A loop's iterations in the unit of the paths' weights; NaN if they do not tell. If it has
// children they come from its own paths, which are surer than the few entries to it.
double lc_weighed_iterations(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                             uint32_t loop);
// The time in a loop, children included.
double lc_loop_seconds(const struct lc_samples *samples, const struct lc_cfg *cfg, uint32_t loop);
// What turns weights into counts over the whole profile, within a loop; NaN unless its speed was
// measured, or that of one around it.
double lc_weight_scale(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                       uint32_t loop);

// With this error, which is a factor of 2.7, a rate counts as unknown.
#define LC_MAX_RATE_ERROR 1.0

// The errors of a loop's iterations over the whole run; see struct lc_iteration_rate.
struct lc_iteration_errors {
  double count, rate, timed_seconds;
};

// All NaN if they are not known.
struct lc_iteration_errors lc_iteration_errors_of(const struct lc_profile_module *profile,
                                                  const struct lc_cfg *cfg, uint32_t loop);
// The iterations, or NaN if they may be off by so large a factor that they would only mislead.
double lc_iterations_if_sure(double iterations, struct lc_iteration_errors errors);
// Of its mean iterations per entry; all NaN if they are not known.
struct lc_trip_error lc_trip_error_of(const struct lc_profile_module *profile,
                                      const struct lc_cfg *cfg, uint32_t loop);

// Whether all its counts are those of whole entries.
static inline bool lc_observed_path_is_complete(const struct lc_observed_path *path) {
  return path->kind <= LC_OBSERVED_PATH_BOUND;
}
