// The events that sample a process and all that it starts, by CPU time.
//
// Each CPU has two, with slightly different periods. Their samples drift past each other, so some
// come in close pairs, which show how fast loops run; and no period of the program can keep step
// with both.
#pragma once

#include "run/ring.h"

struct lc_clocks {
  struct perf_event_attr attributes;
  LC_ARRAY(struct lc_ring) rings;
  LC_ARRAY(int) second_events;
  double seconds_per_sample;
  struct lc_arena arena;
};

// They start when the process calls exec. Whether or not this fails, they must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_clocks_init(struct lc_clocks *clocks, int pid, unsigned frequency,
                                              bool for_replays);
void lc_clocks_deinit(struct lc_clocks *clocks);
// All events up to now, in the order of their times.
struct lc_perf_events lc_clocks_drain(struct lc_clocks *clocks, struct lc_arena *arena);
