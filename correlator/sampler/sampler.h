// Runs a command and writes its profile. The command is never stopped, traced or changed.
#pragma once

#include "process/child.h"

// How much of a core goes into measuring trip counts and branches.
enum lc_sampler_depth {
  LC_DEPTH_LIGHT,    // about 1% of the command's CPU time
  LC_DEPTH_THOROUGH, // up to a quarter, and more samples: for short runs and short phases
  LC_DEPTH_NONE,     // samples only
};

// All zeros but `job` and `output` is what `record` does by default.
struct lc_sampler_options {
  struct lc_job job;
  const char *output; // the profile's path
  enum lc_sampler_depth depth;
  bool names_file_by_rank; // under a launcher such as mpirun, it is OUTPUT.RANK
  unsigned frequency;      // samples per CPU second; 0 for the depth's own
};

struct lc_sampler_outcome {
  struct lc_exit_info exit_info;
  int interrupted_by;   // SIGINT, SIGTERM or SIGHUP if this process got one meanwhile; else 0
  bool could_not_start; // comes with an error
  bool kept_earlier;    // the command failed as it started, so the file was left as it was
  int32_t rank;         // that the file is named by, or -1
  uint64_t sample_count;
};

// A command that fails, crashes or times out is no error.
LC_MUST_CHECK struct lc_error *lc_sample_command(const struct lc_sampler_options *options,
                                                 struct lc_notes *notes,
                                                 struct lc_sampler_outcome *outcome);
