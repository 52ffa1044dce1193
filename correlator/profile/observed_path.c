#include "profile/observed_path.h"

#include "image/address_map.h"

#include <math.h>

static const double max_bounds = 0.05;

uint32_t lc_outermost_loop(const struct lc_cfg *cfg, uint32_t loop) {
  while (cfg->loops.items[loop].parent != LC_NO_INDEX)
    loop = cfg->loops.items[loop].parent;
  return loop;
}

struct lc_observed_paths lc_observed_paths_of(const struct lc_profile_module *profile,
                                              const struct lc_cfg *cfg, uint32_t loop) {
  uint64_t owner = loop == LC_NO_INDEX ? cfg->function->parts.items[0].start
                                       : lc_loop_owner(lc_header_address(cfg, loop));
  size_t first = owner ? LC_RANK(profile->passages, owner - 1) : 0;
  size_t count = LC_RANK(profile->passages, owner) - first;
  return (struct lc_observed_paths){count ? profile->passages.items + first : NULL, count, 0};
}

double lc_weighed_iterations(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                             uint32_t loop) {
  double turns = 0;
  if (cfg->loops.items[loop].children.count) {
    struct lc_observed_paths own = lc_observed_paths_of(profile, cfg, loop);
    LC_EACH (passage, own)
      turns += lc_observed_path_is_complete(passage) ? passage->weight : 0;
    return turns > 0 ? turns : NAN;
  }
  struct lc_observed_paths around =
      lc_observed_paths_of(profile, cfg, cfg->loops.items[loop].parent);
  double bounds = 0; // which say nothing of how many there were
  LC_EACH (passage, around)
    LC_EACH (stop, passage->stops)
      if (stop->address == lc_header_address(cfg, loop))
        *(passage->kind == LC_OBSERVED_PATH_BOUND ? &bounds : &turns) +=
            passage->weight * (double)stop->iterations;
  return turns > 0 && bounds < max_bounds * turns ? turns + bounds : NAN;
}

double lc_loop_seconds(const struct lc_samples *samples, const struct lc_cfg *cfg, uint32_t loop) {
  double seconds = 0;
  LC_EACH (block, cfg->loops.items[loop].blocks) {
    struct lc_range range = cfg->blocks.items[*block].range;
    seconds += lc_samples_within(samples, range.start, range.end).seconds;
  }
  return seconds;
}

double lc_weight_scale(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                       uint32_t loop) {
  for (; loop != LC_NO_INDEX; loop = cfg->loops.items[loop].parent) {
    size_t rank = LC_RANK(profile->paces, lc_header_address(cfg, loop));
    const struct lc_iteration_rate *pace = rank ? &profile->paces.items[rank - 1] : NULL;
    if (pace && pace->address == lc_header_address(cfg, loop) && pace->turns && pace->seconds)
      return pace->turns / pace->seconds * lc_loop_seconds(&profile->samples, cfg, loop) /
             lc_weighed_iterations(profile, cfg, loop);
  }
  return NAN;
}
