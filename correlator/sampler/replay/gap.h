// The time that a thread ran its own code between two close samples.
#pragma once

#include "sampler/ring.h"

enum { LC_MIN_PAIR_GAP = 30000 }; // in nanoseconds

// What the kernel takes from a thread. Each is measured when it is first needed.
struct lc_kernel_costs {
  bool knows_tick;
  double tick_seconds, fault_seconds;
};

// What a sample costs: one of a burst, and any other.
double lc_burst_tick_seconds(struct lc_kernel_costs *costs);
double lc_lone_tick_seconds(struct lc_kernel_costs *costs);
// What is left for the program of the seconds from one sample to the next.
double lc_seconds_less_tick(struct lc_kernel_costs *costs, double period);
// In nanoseconds, between samples with that cost.
uint64_t lc_shortest_gap(double tick);

struct lc_pair_gap {
  double seconds; // NaN if the kernel has had too much of it
  double doubt;   // the share that they may be off by
  bool has_faults;
};

// `batch` has the page faults of that time. A thread `is_held_up` if it has lately had few samples
// in its own code.
struct lc_pair_gap lc_gap_between(struct lc_kernel_costs *costs, const struct lc_perf_events *batch,
                                  const struct lc_perf_event *earlier,
                                  const struct lc_perf_event *later, double tick, bool is_held_up);
