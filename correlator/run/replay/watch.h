// Sees which way a branch goes that a replay cannot decide. A hardware breakpoint records the flags
// a few dozen times and then turns itself off; the thread gets no signal.
#pragma once

#include "run/replay/replay.h"
#include "run/ring.h"

// An event that is off, and samples the flags each time that the instruction is about to run.
struct perf_event_attr lc_breakpoint_at(uint64_t address);

// All zeros is idle.
struct lc_watch {
  struct lc_op *branch;
  struct lc_mapped_file *file;
  struct lc_ring ring;
  size_t hits;
  uint64_t deadline;
};

// `address` is the branch's in the thread's process. Returns false, and stays idle, where there are
// no breakpoints to be had.
bool lc_watch_start(struct lc_watch *watch, struct lc_op *branch, uint32_t tid, uint64_t address,
                    size_t hits);
bool lc_watch_is_done(const struct lc_watch *watch);
// Makes it idle.
struct lc_branch lc_watch_finish(struct lc_watch *watch);
