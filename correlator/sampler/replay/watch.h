// What breakpoints are for. A watch on a branch sees which way it goes, where a replay cannot
// decide that. A watch before an outermost loop gives replays a start, where they only ever meet
// the loop under way, as they do an OpenMP loop, whose bounds come from a library.
#pragma once

#include "sampler/replay/breakpoint.h"
#include "sampler/replay/replay.h"

// All zeros is idle.
struct lc_watch {
  struct lc_breakpoint breakpoint;
  struct lc_replay_function *routine;
  struct lc_outcomes outcomes; // of a watch on a branch, so far
  struct lc_stratum *stratum;  // of a watch before a loop
  uint64_t deadline;
};

// Where to watch for the entries of a loop; 0 if there is no such place.
uint64_t lc_watch_address_before(struct lc_replay_functions *routines,
                                 struct lc_replay_function *routine, uint32_t loop);

// For a watch on a branch: takes its hits, and in the end says what they showed.
void lc_watch_add_outcomes(struct lc_watch *watch, const struct lc_perf_events *hits);
struct lc_branch lc_watch_tally(struct lc_watch *watch);
