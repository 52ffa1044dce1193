// The command that is sampled. It gets our environment, files, signal mask and dispositions, and
// the signals that are sent to us while it runs.
#pragma once

#include "base/error.h"
#include "process/launch.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

struct lc_child {
  const struct lc_launch_options *options;
  pid_t pid; // 0 once it was waited for
  int gate;  // it waits for a byte from here, and answers with an errno if it cannot start
  int signals;
  pid_t sentinel;
  int sentinel_socket;
  sigset_t old_mask;
  struct sigaction old_child_action;

  int wait_status, interrupted_by;
  struct rusage usage;
};

// Forks, but holds the command back. Whether or not this fails, the child must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_child_init(struct lc_child *child,
                                             const struct lc_launch_options *options);
// Kills it if it still runs.
void lc_child_deinit(struct lc_child *child);
LC_MUST_CHECK struct lc_error *lc_child_start(struct lc_child *child);
// For when `signals` is readable: passes them on, and waits for the command if it has ended.
void lc_child_handle_signals(struct lc_child *child);
void lc_child_signal(const struct lc_child *child, int signal);
