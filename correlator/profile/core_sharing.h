// Tells from a profile's readings of dispatch when another hardware thread ran on the same core.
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

// The cycles that dispatch took, in the mean over all of a profile's readings; NaN if it has none.
double lc_mean_dispatch_cycles(const struct lc_profile *profile);
