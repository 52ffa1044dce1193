// What the caches, the memory and the TLB add to a loop's cycles, given its reuse distances.
#pragma once

#include "cpu/cpu.h"
#include "cpu/level.h"
#include "reuse/reuse.h"

// All per iteration.
struct lc_memory_demand {
  struct lc_reuses reuses;
  double core_cycles;   // with data in L1
  double access_cycles; // of those, the time that loads and stores keep L1 busy
  double lines_loaded;  // from the arrays that it streams through, by each load anew
  double chain_cycles;  // the longest recurrence, with each load at its lc_mean_delay
  double micro_ops;
  double window_load; // as from lc_model_window_load
  double threads;     // that run such a loop at once on one host; at least 1
};

enum lc_memory_bound {
  LC_MEMORY_BANDWIDTH,        // of one core
  LC_MEMORY_SHARED_BANDWIDTH, // of all cores together
  LC_MEMORY_LATENCY,          // of misses that no prefetcher foresees, of which only a few overlap
  LC_MEMORY_CHAIN,            // each miss waits for the last
  LC_MEMORY_TLB,
};

struct lc_memory_cost {
  double cycles;              // added to the core's; NaN if the CPU's model has no hierarchy
  enum lc_level level;        // whose lines take the most time; L1 if none is fetched
  enum lc_memory_bound bound; // what most of the added cycles are for
  double tlb_cycles;          // the part of `cycles` that would go if no TLB missed
  // That move between each level and the one nearer the core, in both directions.
  double bytes[LC_LEVEL_COUNT];
  double peak_cycles; // that the bytes of `level` would take at the most that one core can draw
};

struct lc_memory_cost lc_memory_cost_of(const struct lc_cpu *cpu,
                                        const struct lc_memory_demand *demand);
// The cycles by which a load with these reuses is slower than a hit in L1, in the mean over its
// runs. Lines that are prefetched add nothing.
double lc_mean_delay(const struct lc_cpu *cpu, const struct lc_reuses *reuses, double threads);
// The bytes that each of so many threads of one host can read from a level in a cycle.
double lc_read_bandwidth(const struct lc_cpu *cpu, enum lc_level level, double threads);
// The time of two things that run side by side. If they take equally long, the share `exposed` of
// one adds to the other; the more they differ, the better the shorter is hidden.
double lc_overlapped_cycles(double a, double b, double exposed);
