// The entries to a source loop that a profile's passages hold.
#pragma once

#include "match/match.h"
#include "profile/profile.h"

struct lc_entry {
  const struct lc_observed_path *passage;
  double iterations; // of the source loop
  double runs;       // how often it ran over the whole profile; NaN if unknown
  double doubt; // iterations that it may be off by, as where a mask or an early exit hides some
  // Those in loops that are both tail and fallback, by what these ran as.
  double as_tail, as_fallback;
};

struct lc_entries {
  LC_ARRAY_FIELDS(struct lc_entry);
};

struct lc_entries lc_entries_of(const struct lc_profile_module *profile,
                                const struct lc_match *match, const struct lc_instance *instance,
                                struct lc_arena *arena);
