// Checks that a run executes the module that was just built, and no other file of its name.
#pragma once

#include "experiment/variant.h"

struct lc_execution_watch {
  int events;  // inotify's; -1 if it cannot tell
  double time; // at which the module was written
};

// Call this just before the run.
struct lc_execution_watch lc_execution_watch_start(const struct lc_variant *variant);
void lc_execution_watch_deinit(struct lc_execution_watch *watch);
// Call this after the run, before anything else opens the module.
LC_MUST_CHECK struct lc_error *lc_execution_check(const struct lc_execution_watch *watch,
                                                  const struct lc_variant *variant);
