// How a command is started.
#pragma once

#include "base/array.h"

// Unless it is interactive, a job has no input and gets a process group of its own, so that a time
// limit or an interruption ends all that it started.
struct lc_job {
  struct lc_strings words;     // the first is looked for in PATH
  const char *folder;          // to run in; NULL for the current one
  const char *output, *errors; // paths, which may be the same; NULL to pass ours on
  double time_limit;           // seconds of wall time; 0 for none
  bool is_interactive;         // it shares our input and our process group
};
