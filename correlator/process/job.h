// Runs a command to its end, with no input and its output in files. It gets a process group of its
// own, so that a time limit or an interruption ends all that it started.
#pragma once

#include "process/child.h"
#include "process/clock.h"

struct lc_job {
  struct lc_strings words;     // the first is looked for in PATH
  const char *folder;          // to run in; NULL for the current one
  const char *output, *errors; // paths; they may be the same
  double time_limit;           // seconds of wall time; 0 for none
};

// A command that fails is no error; one that cannot be started is, and so is an interruption.
LC_MUST_CHECK struct lc_error *lc_job_run(const struct lc_job *job, struct lc_exit_info *exit_info);
struct lc_launch_options lc_job_options(const struct lc_job *job, struct lc_arena *arena);
// "exited with status 3", "was ended by SIGSEGV"; NULL if all went well.
const char *lc_exit_info_fault(const struct lc_exit_info *exit_info, struct lc_arena *arena);

// From now on signals such as SIGINT go to the command that is running, and make it and all
// later ones fail, so that the caller can clean up.
void lc_interruptions_defer(void);
// Fails if such a signal has come. `signal` is one that came while a command ran, or 0.
LC_MUST_CHECK struct lc_error *lc_interruptions_check(int signal);
// Ends this process if such a signal has come.
void lc_interruptions_resume(void);
