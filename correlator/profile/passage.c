#include "profile/passage.h"

#include "image/address_map.h"

#include <math.h>

uint32_t lc_outermost_loop(const struct lc_cfg *cfg, uint32_t loop) {
  while (cfg->loops.items[loop].parent != LC_NO_INDEX)
    loop = cfg->loops.items[loop].parent;
  return loop;
}

struct lc_passages lc_passages_of(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                                  uint32_t loop) {
  uint64_t owner = loop == LC_NO_INDEX ? cfg->function->parts.items[0].start
                                       : lc_loop_owner(lc_header_address(cfg, loop));
  size_t first = owner ? LC_RANK(profile->passages, owner - 1) : 0;
  size_t count = LC_RANK(profile->passages, owner) - first;
  return (struct lc_passages){count ? profile->passages.items + first : NULL, count, 0};
}

double lc_runs_scale(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                     uint32_t loop) {
  loop = lc_outermost_loop(cfg, loop);
  uint64_t header = lc_header_address(cfg, loop);
  double paced = lc_samples_within(&profile->paced, header, header + 1).seconds, seconds = 0;
  if (paced <= 0)
    return NAN;
  LC_EACH (block, cfg->loops.items[loop].blocks) {
    struct lc_range range = cfg->blocks.items[*block].range;
    seconds += lc_samples_within(&profile->samples, range.start, range.end).seconds;
  }
  return seconds / paced;
}

double lc_turns_of(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                   uint32_t loop) {
  struct lc_passages passages = lc_passages_of(profile, cfg, loop);
  double runs = 0;
  LC_EACH (passage, passages) {
    if (!lc_passage_is_complete(passage))
      return NAN;
    runs += passage->runs;
  }
  return runs > 0 ? runs * lc_runs_scale(profile, cfg, loop) : NAN;
}
