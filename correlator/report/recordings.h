// Tells the ranks of one run from repeated recordings, among the files of a profile.
#pragma once

#include "profile/profile.h"

struct lc_recordings {
  LC_ARRAY_FIELDS(struct lc_strings); // the files of each
  struct lc_indices of_thread;        // in the order of lc_profile_each_thread
};

LC_MUST_CHECK struct lc_error *lc_recordings_find(const struct lc_profile *profile,
                                                  struct lc_arena *arena,
                                                  struct lc_recordings *out);
