// A hardware breakpoint in one thread. It records a few hits and then turns itself off; the thread
// gets no signal.
#pragma once

#include "sampler/ring.h"

enum lc_breakpoint_kind {
  LC_BREAKPOINT_FLAGS, // a hit has the flags register
  LC_BREAKPOINT_STATE, // a hit is a sample that a replay can start from
};

// The most that the rings of a thread's four breakpoints take, with their headers.
enum { LC_BREAKPOINT_PAGES = 18 };

// All zeros is idle.
struct lc_breakpoint {
  struct lc_ring ring;
  enum lc_breakpoint_kind kind;
  uint32_t pid;
  size_t hits_left;
  uint64_t armed_at, last_hit_at;
};

// Arms it in the thread of `sample`, until its ring is deinitialized. Returns false, and stays
// idle, where no breakpoint is to be had.
bool lc_breakpoint_arm(struct lc_breakpoint *breakpoint, enum lc_breakpoint_kind kind,
                       const struct lc_perf_event *sample, uint64_t address, size_t hits);
// The hits since the last call.
struct lc_perf_events lc_breakpoint_read(struct lc_breakpoint *breakpoint, struct lc_arena *arena);

// What one hit costs a thread; NaN where there are no breakpoints. That is a microsecond on
// hardware, and many under a hypervisor.
double lc_breakpoint_seconds(void);
