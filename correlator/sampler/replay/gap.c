// The gap holds the cost of one sample, which is some 20 microseconds under a hypervisor. It also
// holds page faults, for which the kernel may take many times as long as the loop that first
// touches the pages.
#include "sampler/replay/gap.h"

#include "sampler/core_timing.h"
#include "sampler/replay/burst.h"

#include <math.h>

enum { MIN_GAP_IN_TICKS = 4 };
enum { FAULT_MARGIN = 1000000, SLOW_FAULT_MARGIN = 10000000 }; // in nanoseconds
// A lone sample finds the caches cold, and costs up to so many times as much as one in a burst, or
// so many seconds more.
static const double cold_tick = 3, cold_seconds = 8e-6;
// The share of a sample's cost that is not known.
static const double tick_doubt = 0.6;
// Of the time between samples. Where they come that often, they find the caches warm.
static const double max_tick_share = 0.5;
// Of a gap's own time. What a fault costs is only roughly known.
static const double max_fault_share = 0.6, fault_doubt = 0.5;

double lc_burst_tick_seconds(struct lc_kernel_costs *costs) {
  if (!costs->knows_tick)
    costs->tick_seconds = lc_tick_seconds();
  costs->knows_tick = true;
  return costs->tick_seconds;
}

double lc_lone_tick_seconds(struct lc_kernel_costs *costs) {
  double warm = lc_burst_tick_seconds(costs);
  return fmin(cold_tick * warm, warm + cold_seconds);
}

double lc_seconds_less_tick(struct lc_kernel_costs *costs, double period) {
  return period - fmin(lc_lone_tick_seconds(costs), max_tick_share * period);
}

uint64_t lc_shortest_gap(double tick) {
  return (uint64_t)fmax(LC_MIN_PAIR_GAP, MIN_GAP_IN_TICKS * 1e9 * tick);
}

// The kernel notes only one in so many, so they are counted over a wider window than the gap.
static double faults_between(const struct lc_perf_events *batch,
                             const struct lc_perf_event *earlier, const struct lc_perf_event *later,
                             uint64_t margin) {
  size_t low = 0;
  for (size_t high = batch->count; low < high;) {
    size_t middle = (low + high) / 2;
    if (batch->items[middle].time + margin > earlier->time)
      high = middle;
    else
      low = middle + 1;
  }
  double within = 0, around = 0, gap = (double)(later->time - earlier->time);
  for (; low < batch->count && batch->items[low].time < later->time + margin; low++) {
    const struct lc_perf_event *event = &batch->items[low];
    if (event->type == LC_RECORD_PAGE_FAULTS && event->tid == later->tid) {
      around += LC_FAULTS_PER_RECORD;
      within += LC_FAULTS_PER_RECORD * (event->time > earlier->time && event->time < later->time);
    }
  }
  return fmax(within, around * gap / (gap + 2 * (double)margin));
}

struct lc_pair_gap lc_gap_between(struct lc_kernel_costs *costs, const struct lc_perf_events *batch,
                                  const struct lc_perf_event *earlier,
                                  const struct lc_perf_event *later, double tick, bool is_held_up) {
  // A hypervisor that has to find a page makes a fault take a hundred times as long.
  if (is_held_up && faults_between(batch, earlier, later, SLOW_FAULT_MARGIN))
    return (struct lc_pair_gap){NAN, NAN, true};
  double faults = faults_between(batch, earlier, later, FAULT_MARGIN);
  if (faults && !costs->fault_seconds)
    costs->fault_seconds = lc_page_fault_seconds();
  double in_kernel = faults * costs->fault_seconds;
  double seconds = 1e-9 * (double)(later->time - earlier->time) - tick - in_kernel;
  if (!(in_kernel < max_fault_share * seconds))
    return (struct lc_pair_gap){NAN, NAN, true};
  return (struct lc_pair_gap){seconds, (tick_doubt * tick + fault_doubt * in_kernel) / seconds,
                              faults > 0};
}
