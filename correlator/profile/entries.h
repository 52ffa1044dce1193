// The entries to a source loop that a profile's observed paths hold.
#pragma once

#include "match/match.h"
#include "profile/types.h"

struct lc_entry {
  const struct lc_observed_path *path;
  double iterations; // of the source loop
  double runs;       // how often it ran over the whole profile; NaN if unknown
  double error;     // iterations that it may be off by, as where a mask or an early exit hides some
  bool is_estimate; // from how often an exit was seen taken, where the path only has a bound
  // The iterations in loops that are both tail and fallback, by the role that these played.
  double as_tail, as_fallback;
};

struct lc_entries {
  LC_ARRAY_FIELDS(struct lc_entry);
};

struct lc_entries lc_entries_of(const struct lc_profile_module *profile,
                                const struct lc_match *match, const struct lc_instance *instance,
                                struct lc_arena *arena);
