// Tells from a profile's readings of the host when others used the same core or memory.
#pragma once

#include "profile/profile.h"

struct lc_core_sharing {
  double share;   // of the time; NaN without readings
  double stretch; // how many times as long dispatch then took; NaN if it was never shared
};

extern const struct lc_core_sharing lc_unknown_sharing;

// While the nest under this outermost loop ran, on a core of that dispatch width.
struct lc_core_sharing lc_core_sharing_in_nest(const struct lc_profile_module *module,
                                               uint64_t header, unsigned dispatch_width);

// How many times as long memory then took for a line as at its best in the run; 1 if not known.
double lc_memory_stretch_in_nest(const struct lc_profile_module *module, uint64_t header);

// The cycles that dispatch took, in the mean over all of a profile's readings; NaN if it has none.
double lc_mean_dispatch_cycles(const struct lc_profile *profile);
