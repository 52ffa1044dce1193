// The file that a sampled run's profile goes into.
#pragma once

#include "base/output.h"
#include "process/launch.h"
#include "profile/types.h"

// Opens it before the run. `rank` is the one that it is named by, or LC_NO_RANK. Whether or not
// this fails, the output must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_profile_output_init(struct lc_output *output, const char *path,
                                                      const struct lc_job *job, int32_t rank);
// Whether the command failed as it started, and its profile would replace a better one.
bool lc_profile_output_should_stay(const struct lc_output *output,
                                   const struct lc_recording *recording);
