// The kernel charges a ring to an allowance that all of a user's processes share, and only what
// exceeds that to the process's own limit. So every recorder fits if each keeps within its part of
// the first, or each within the second; their sum is not safe, as the early ones would drain the
// allowance.
//
// By default the allowance is 129 pages for each CPU. With a rank on each of 128 CPUs that is 129
// pages for each, where even the smallest rings on all CPUs take 256. A bound rank therefore has
// one ring of 64 pages. One that is not bound has six of 16, which follow it from CPU to CPU.
#include "sampler/ring_plan.h"

#include "base/array.h"

// A sample takes over half a page. Rings that follow the command are few, and can be larger.
enum { MAX_PAGES = 128, MOVING_PAGES = 16, MIN_PAGES = 8, OTHER_PAGES = 4 };
// More only slows the start.
enum { PAGES_FOR_USUAL_CPUS = 1024, MAX_PAGES_PER_CPU = MAX_PAGES + 32 };

size_t lc_ring_budget(const struct lc_ring_limits *limits) {
  size_t recorders = limits->recorders;
  // Ranks may be bound to a socket, or not at all, so there may be one for each CPU.
  if (!recorders)
    recorders = limits->cpus;
  size_t part = limits->pages_per_cpu * limits->cpus / recorders;
  // A recorder that seems alone may be one of many jobs, each with its own CPUs.
  part = LC_MIN(part, limits->pages_per_cpu * limits->usual_cpus);
  return LC_MIN(LC_MAX(part, limits->pages_per_process), MAX_PAGES_PER_CPU * limits->cpus);
}

struct lc_ring_plan lc_ring_plan_for(const struct lc_ring_limits *limits, size_t budget) {
  size_t usual = limits->usual_cpus, others = limits->cpus - usual, pages = MAX_PAGES;
  while (pages > MIN_PAGES &&
         ((pages + 1) * usual > budget || pages * usual > PAGES_FOR_USUAL_CPUS))
    pages /= 2;
  size_t taken = (pages + 1) * usual;
  if (taken + (OTHER_PAGES + 1) * others <= budget)
    return (struct lc_ring_plan){pages, OTHER_PAGES, limits->cpus};
  if (taken <= budget)
    return (struct lc_ring_plan){pages, 0, usual};
  for (pages = MOVING_PAGES; pages > 1 && pages + 1 > budget;)
    pages /= 2;
  return (struct lc_ring_plan){pages, 0, budget / (pages + 1)};
}
