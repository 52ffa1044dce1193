// The two operands of `diff`, each analysed with its own profiles, and both for one CPU.
#pragma once

#include "analysis/result.h"
#include "base/side.h"
#include "cli/module_options.h"

struct lc_diff_builds {
  const char *const *paths;
  struct lc_notes *notes;
  struct lc_module_options options[LC_SIDE_COUNT];
  struct lc_profile profiles[LC_SIDE_COUNT];
  struct lc_module modules[LC_SIDE_COUNT];
  struct lc_result results[LC_SIDE_COUNT];
};

// Whether or not this fails, the builds must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_diff_builds_init(struct lc_diff_builds *builds,
                                                   struct lc_invocation *invocation,
                                                   const struct lc_module_arguments *arguments);
void lc_diff_builds_deinit(struct lc_diff_builds *builds);
