// How many rings a recorder maps, and how large, so that all the ranks of a host get theirs.
#pragma once

#include <stddef.h>

struct lc_ring_limits {
  size_t cpus;              // online
  size_t usual_cpus;        // in the command's affinity mask, which it is free to leave
  size_t recorders;         // on this host; 0 if unknown
  size_t pages_per_cpu;     // kernel.perf_event_mlock_kb
  size_t pages_per_process; // RLIMIT_MEMLOCK
};

// A ring locks one page more, for its header.
struct lc_ring_plan {
  size_t pages;       // of a ring on a usual CPU, or on one that the command has moved to
  size_t other_pages; // of those on the other CPUs; 0 for no rings there at first
  size_t rings;
};

// The pages that one recorder may lock.
size_t lc_ring_budget(const struct lc_ring_limits *limits);
struct lc_ring_plan lc_ring_plan_for(const struct lc_ring_limits *limits, size_t budget);
