#include "run/replay/watch.h"

#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>

enum { RING_PAGES = 2, HIT_BYTES = 24, PATIENCE_NANOSECONDS = 50000000 };

struct perf_event_attr lc_breakpoint_at(uint64_t address) {
  return (struct perf_event_attr){.size = sizeof(struct perf_event_attr),
                                  .type = PERF_TYPE_BREAKPOINT,
                                  .bp_type = HW_BREAKPOINT_X,
                                  .bp_addr = address,
                                  .bp_len = sizeof(long),
                                  .sample_period = 1,
                                  .sample_type = PERF_SAMPLE_REGS_USER,
                                  .sample_regs_user = lc_sampled_flags,
                                  .disabled = true,
                                  .exclude_kernel = true,
                                  .exclude_hv = true};
}

bool lc_watch_start(struct lc_watch *watch, struct lc_op *branch, uint32_t tid, uint64_t address,
                    size_t hits) {
  struct perf_event_attr attributes = lc_breakpoint_at(address);
  int event = lc_event_open(&attributes, (int)tid, -1);
  if (event < 0)
    return false;
  if (!lc_ring_init(&watch->ring, event, RING_PAGES) ||
      ioctl(event, PERF_EVENT_IOC_REFRESH, (int)hits) != 0) {
    lc_ring_deinit(&watch->ring);
    return false;
  }
  watch->branch = branch;
  watch->hits = hits;
  watch->deadline = lc_event_now() + PATIENCE_NANOSECONDS;
  return true;
}

bool lc_watch_is_done(const struct lc_watch *watch) {
  return lc_ring_filled(&watch->ring) >= watch->hits * HIT_BYTES ||
         lc_event_now() > watch->deadline;
}

struct lc_branch lc_watch_finish(struct lc_watch *watch) {
  LC_SCRATCH(scratch);
  struct perf_event_attr attributes = lc_breakpoint_at(0);
  struct lc_perf_events events = {0};
  lc_ring_drain(&watch->ring, &attributes, UINT64_MAX, &events, &scratch);
  lc_ring_deinit(&watch->ring);
  struct lc_outcomes outcomes = {.branch = watch->branch};
  LC_EACH (event, events) {
    struct lc_flags flags = {(uint32_t)lc_cursor_fixed(&event->registers, 8), .known = UINT32_MAX};
    enum lc_outcome outcome = lc_flags_decide(flags, &watch->branch->insn);
    if (!event->registers.failed && outcome != LC_UNDECIDED && outcomes.count < LC_MOST_OUTCOMES)
      outcomes.taken[outcomes.count++] = outcome == LC_TAKEN;
  }
  struct lc_branch seen = lc_outcomes_tally(&outcomes);
  watch->branch->watched.taken += seen.taken;
  watch->branch->watched.not_taken += seen.not_taken;
  watch->branch = NULL;
  return seen;
}
