// Follows whole stays in an outermost loop that replays only ever meet under way, as they do an
// OpenMP loop, whose bounds come from a library. One hardware breakpoint before the loop takes a
// sample to replay from, and others behind it read the thread's CPU time. Each turns itself off
// after a few hits, and the thread gets no signal.
#pragma once

#include "run/replay/replay.h"
#include "run/ring.h"

enum { LC_LAPS = 9, LC_MOST_FINISHES = 2 };

// The breakpoints, by their addresses in the process.
struct lc_track {
  uint64_t start, finishes[LC_MOST_FINISHES];
  size_t finish_count;
};

// All zeros is idle.
struct lc_stopwatch {
  struct lc_ring ring; // of the clock
  struct lc_track track;
  int breakpoints[1 + LC_MOST_FINISHES];
  size_t breakpoint_count, starts;
  uint32_t loop;
  uint64_t armed_at;
  struct lc_lap under_way; // with no turns if there is none
  uint64_t clock_at_start;
};

// What one hit of a breakpoint costs a thread; NaN where there are none to be had. That is a
// microsecond on hardware, and many under a hypervisor.
double lc_breakpoint_seconds(void);

// `bias` leads from the routine's addresses to the thread's. Returns false, and stays idle, where
// there are no breakpoints to be had.
bool lc_stopwatch_start(struct lc_stopwatch *stopwatch, struct lc_replayer *replayer,
                        struct lc_routine *routine, uint32_t loop, uint32_t tid, uint64_t bias);
// The laps since the last call. Each comes once for its passage, and perhaps again for its time,
// which includes one hit.
struct lc_laps lc_stopwatch_read(struct lc_stopwatch *stopwatch, struct lc_replayer *replayer,
                                 struct lc_arena *arena);
// Whether it has all its laps, or has waited so long for them that it should make way.
bool lc_stopwatch_is_spent(const struct lc_stopwatch *stopwatch, bool is_wanted);
void lc_stopwatch_stop(struct lc_stopwatch *stopwatch);
