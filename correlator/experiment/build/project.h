// A whole project, built by the user's own command in a copy of its folder.
#pragma once

#include "experiment/build/change.h"
#include "experiment/variant.h"

// Makes the copy, sets the build's paths, and says how to build it.
LC_MUST_CHECK struct lc_error *lc_project_prepare(struct lc_variant *variant,
                                                  struct lc_strings flags, struct lc_job *job);
