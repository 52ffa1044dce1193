// Finds a function's passages in a profile, by its control flow.
#pragma once

#include "flow/cfg.h"
#include "profile/profile.h"

static inline uint64_t lc_header_address(const struct lc_cfg *cfg, uint32_t loop) {
  return cfg->blocks.items[cfg->loops.items[loop].header].range.start;
}

uint32_t lc_outermost_loop(const struct lc_cfg *cfg, uint32_t loop);

// Those through one iteration of a loop, or through the function for LC_NO_INDEX.
struct lc_passages lc_passages_of(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                                  uint32_t loop);
// What turns the `runs` of passages into a loop's counts for the whole profile; NaN if its speed
// was never measured.
double lc_runs_scale(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                     uint32_t loop);
// The iterations of a loop that has children, by its own passages; NaN if unknown. They are surer
// than the entries to it, which are fewer and may never be seen.
double lc_turns_of(const struct lc_profile_module *profile, const struct lc_cfg *cfg,
                   uint32_t loop);
// Whether all its counts are those of whole entries.
static inline bool lc_passage_is_complete(const struct lc_passage *passage) {
  return passage->kind <= LC_PASSAGE_BOUND;
}
