// Which runs to set side by side, and how.
#pragma once

#include "runs/runs.h"

struct lc_run_input {
  const char *name;
  struct lc_strings paths; // of all its recordings, as lc_profile_read takes them
  uint32_t workers;        // 0 to count them in the profile
};

struct lc_runs_options {
  LC_ARRAY(struct lc_run_input) inputs; // at least two
  struct lc_module_options module;      // without a profile
  struct lc_strings moved;              // copies of builds that some run ran
  const char *base;                     // a run's name or label, or NULL
  double threshold;                     // percent
  enum lc_scaling scaling;              // none to tell it from the runs
};
