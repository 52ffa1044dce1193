// When breakpoints were armed, and how much of each loop's time that was.
//
// A breakpoint may slow a loop merely by being armed, wherever it is set, and a slowed thread makes
// others wait. So no sample of that process counts meanwhile, and each loop can spare only a share
// of its samples. With a share of 4%, a loop that has had 100 samples, 2 of them while armed, may
// start a watch; and all watches end once it has had 4 more, whichever loop they are for.
#pragma once

#include "sampler/replay/breakpoint.h"

struct lc_armed_interval {
  uint32_t pid;
  uint64_t start, end;
};

// All zeros is empty.
struct lc_armed_intervals {
  LC_ARRAY_FIELDS(struct lc_armed_interval);
};

// Adds a breakpoint's time up to `now`, or to its last hit if that turned it off.
void lc_armed_intervals_add(struct lc_armed_intervals *intervals,
                            const struct lc_breakpoint *breakpoint, uint64_t now,
                            struct lc_arena *arena);
void lc_armed_intervals_forget(struct lc_armed_intervals *intervals, uint64_t before);
// Whether the process had a breakpoint armed at any time from `start` to `end`.
bool lc_was_armed(const struct lc_armed_intervals *intervals, uint32_t pid, uint64_t start,
                  uint64_t end);

// The samples of one loop, its child loops excluded.
struct lc_armed_share {
  uint64_t samples, armed;
};

// How many more of them may fall while a breakpoint is armed.
static inline double lc_armed_share_left(struct lc_armed_share loop, double limit) {
  return limit * (double)loop.samples - (double)loop.armed;
}

// Every loop can spare one sample, or one that seldom runs would end all watches.
static inline bool lc_armed_share_is_exceeded(struct lc_armed_share loop, double limit) {
  return lc_armed_share_left(loop, limit) < -1;
}
