#include "profile/passage.h"

#include "image/address_map.h"

#include <math.h>

static uint64_t entry_of(const struct lc_cfg *cfg) {
  return cfg->function->parts.items[0].start;
}

struct lc_passages lc_passages_of(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                                  uint32_t loop) {
  uint64_t owner =
      loop == LC_NO_INDEX ? entry_of(cfg) : lc_loop_owner(lc_header_address(cfg, loop));
  size_t first = owner ? LC_RANK(profile->passages, owner - 1) : 0;
  size_t count = LC_RANK(profile->passages, owner) - first;
  return (struct lc_passages){count ? profile->passages.items + first : NULL, count, 0};
}

double lc_runs_scale(const struct lc_profile_module *profile, const struct lc_cfg *cfg) {
  double paced = lc_samples_within(&profile->paced, entry_of(cfg), entry_of(cfg) + 1).seconds;
  double seconds = 0;
  LC_EACH (part, cfg->function->parts)
    seconds += paced > 0 ? lc_samples_within(&profile->samples, part->start, part->end).seconds : 0;
  return paced > 0 ? seconds / paced : NAN;
}
