// The events that sample a process and all that it starts, by CPU time.
//
// Each CPU has two, with slightly different periods. Their samples drift past each other, so some
// come in close pairs, which show how fast loops run; and no period of the program can keep step
// with both.
//
// For replays, a third event notes every few page faults. The time between two samples is not all
// their loop's if the kernel served faults meanwhile.
//
// Where locked memory is short, only the CPUs that the command runs on have rings. The clocks of
// the others still count, which shows when a ring is needed and how many samples were lost.
#pragma once

#include "sampler/ring.h"
#include "sampler/ring_plan.h"

struct lc_cpu_clocks {
  struct lc_ring ring; // of the first clock
  int second_event;
  int fault_event; // or -1
  int cpu;
  uint64_t counted;   // nanoseconds that its first clock had counted when last read
  uint64_t last_used; // when it last had an event
};

struct lc_clocks {
  struct perf_event_attr attributes;
  LC_ARRAY(struct lc_cpu_clocks) cpus;
  struct lc_ring_plan plan;
  size_t ring_count;
  uint64_t scanned_at;
  double seconds_per_sample;
  double unsampled_seconds; // on CPUs that had no ring
  struct lc_arena arena;
};

// They start when the process calls exec. `recorders` is how many like this one the host has, or 0
// if that is not known. Whether or not this fails, they must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_clocks_init(struct lc_clocks *clocks, int pid, unsigned frequency,
                                              bool for_replays, size_t recorders);
void lc_clocks_deinit(struct lc_clocks *clocks);
// All events up to now, in the order of their times.
struct lc_perf_events lc_clocks_drain(struct lc_clocks *clocks, struct lc_arena *arena);
// Gives a ring to each CPU that the command has run on without one. Returns whether there was any.
bool lc_clocks_follow(struct lc_clocks *clocks);
