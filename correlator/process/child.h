// The command that is sampled. It gets our environment, files, signal mask and dispositions, and
// the signals that are sent to us while it runs.
#pragma once

#include "base/error.h"
#include "process/launch.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

struct lc_ward {
  const struct lc_launch_options *options;
  pid_t pid; // 0 once it was waited for
  int gate;  // it waits for a byte from here, and answers with an errno if it cannot start
  int signals;
  pid_t witness;
  int witness_line;
  sigset_t old_mask;
  struct sigaction old_child_action;

  int wait_status, interrupted_by;
  struct rusage usage;
};

// Forks, but holds the command back. Whether or not this fails, the ward must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_ward_init(struct lc_ward *ward,
                                            const struct lc_launch_options *options);
// Kills it if it still runs.
void lc_ward_deinit(struct lc_ward *ward);
LC_MUST_CHECK struct lc_error *lc_ward_start(struct lc_ward *ward);
// For when `signals` is readable: passes them on, and waits for the command if it has ended.
void lc_ward_tend(struct lc_ward *ward);
void lc_ward_signal(const struct lc_ward *ward, int signal);
