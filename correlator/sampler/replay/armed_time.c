#include "sampler/replay/armed_time.h"

// A sample that is due during a hit is taken after it.
enum { NANOSECONDS_AFTER_HIT = 50000 };

void lc_armed_intervals_add(struct lc_armed_intervals *intervals,
                            const struct lc_breakpoint *breakpoint, uint64_t now,
                            struct lc_arena *arena) {
  uint64_t end = breakpoint->hits_left ? now : breakpoint->last_hit_at + NANOSECONDS_AFTER_HIT;
  LC_EACH (known, *intervals)
    if (known->pid == breakpoint->pid && known->start == breakpoint->armed_at) {
      known->end = end;
      return;
    }
  LC_PUSH(arena, intervals, {breakpoint->pid, breakpoint->armed_at, end});
}

void lc_armed_intervals_forget(struct lc_armed_intervals *intervals, uint64_t before) {
  size_t kept = 0;
  LC_EACH (interval, *intervals)
    if (interval->end >= before)
      intervals->items[kept++] = *interval;
  intervals->count = kept;
}

bool lc_was_armed(const struct lc_armed_intervals *intervals, uint32_t pid, uint64_t start,
                  uint64_t end) {
  LC_EACH (interval, *intervals)
    if (interval->pid == pid && interval->start <= end && start <= interval->end)
      return true;
  return false;
}
