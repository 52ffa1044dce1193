#include "run/replay/stopwatch.h"

#include "run/replay/watch.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

// The first lap finds the caches cold, and the last pays for turning its breakpoint off, so those
// two are timed only if they are long.
enum { LONG_LAP = 1000000, RING_PAGES = 16 };
// In nanoseconds: while another loop waits its turn, while none does, and during a lap.
enum { SHORT_PATIENCE = 60000000, PATIENCE = 250000000, LONG_PATIENCE = 1000000000 };

static struct perf_event_attr attributes_for(uint64_t address) {
  struct perf_event_attr attributes = lc_breakpoint_at(address);
  attributes.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_READ |
                           PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  attributes.read_format = PERF_FORMAT_GROUP;
  attributes.sample_regs_user = lc_sampled_registers;
  attributes.sample_stack_user = LC_SAMPLED_STACK_BYTES;
  return attributes;
}

static bool add_breakpoint(struct lc_stopwatch *stopwatch, uint32_t tid, uint64_t address,
                           int hits) {
  struct perf_event_attr attributes = attributes_for(address);
  int event = lc_event_open_with(&attributes, (int)tid, stopwatch->ring.event);
  if (event < 0)
    return false;
  stopwatch->breakpoints[stopwatch->breakpoint_count++] = event;
  return ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, stopwatch->ring.event) == 0 &&
         ioctl(event, PERF_EVENT_IOC_REFRESH, hits) == 0;
}

static bool arm(struct lc_stopwatch *stopwatch, struct lc_track track, uint32_t tid) {
  struct perf_event_attr clock = {.size = sizeof clock,
                                  .type = PERF_TYPE_SOFTWARE,
                                  .config = PERF_COUNT_SW_TASK_CLOCK,
                                  .disabled = true,
                                  .exclude_kernel = true,
                                  .exclude_hv = true};
  int event = lc_event_open(&clock, (int)tid, -1);
  if (event < 0)
    return false;
  stopwatch->track = track;
  stopwatch->armed_at = lc_event_now();
  bool is_armed = lc_ring_init(&stopwatch->ring, event, RING_PAGES) &&
                  add_breakpoint(stopwatch, tid, track.start, LC_LAPS);
  for (size_t at = 0; at < track.finish_count; at++)
    is_armed = is_armed && add_breakpoint(stopwatch, tid, track.finishes[at], LC_LAPS + 1);
  if (is_armed && ioctl(event, PERF_EVENT_IOC_ENABLE, 0) == 0)
    return true;
  lc_stopwatch_stop(stopwatch);
  return false;
}

void lc_stopwatch_stop(struct lc_stopwatch *stopwatch) {
  for (size_t at = 0; at < stopwatch->breakpoint_count; at++)
    close(stopwatch->breakpoints[at]);
  if (stopwatch->armed_at)
    lc_ring_deinit(&stopwatch->ring);
  *stopwatch = (struct lc_stopwatch){0};
}

static struct lc_perf_events drain(struct lc_stopwatch *stopwatch, struct lc_arena *arena) {
  struct perf_event_attr attributes = attributes_for(0);
  struct lc_perf_events events = {0};
  lc_ring_drain(&stopwatch->ring, &attributes, UINT64_MAX, &events, arena);
  return events;
}

__attribute__((noinline)) static void do_nothing(void) {
  __asm__ volatile("");
}

double lc_breakpoint_seconds(void) {
  struct lc_stopwatch stopwatch = {0};
  if (!arm(&stopwatch, (struct lc_track){.start = (uintptr_t)do_nothing}, 0))
    return NAN;
  for (int hit = 0; hit < LC_LAPS; hit++)
    do_nothing();
  LC_SCRATCH(scratch);
  struct lc_perf_events hits = drain(&stopwatch, &scratch);
  lc_stopwatch_stop(&stopwatch);
  double least = NAN;
  for (size_t at = 1; at < hits.count; at++)
    least = fmin(least, 1e-9 * (double)(hits.items[at].count - hits.items[at - 1].count));
  return least;
}

// As early as a replay can start that reaches the loop: after the last call on the way to it.
static uint64_t start_of(struct lc_replayer *replayer, struct lc_routine *routine, uint32_t loop) {
  const struct lc_cfg *cfg = &routine->cfg;
  uint64_t start = 0;
  for (uint32_t block = cfg->blocks.items[cfg->loops.items[loop].header].dominator;
       block != LC_NO_INDEX; block = cfg->blocks.items[block].dominator) {
    uint64_t after_call = lc_routine_last_call(replayer->routines, routine, block);
    struct lc_range range = cfg->blocks.items[block].range;
    if (cfg->blocks.items[block].loop != LC_NO_INDEX || after_call == range.end) {
      if (after_call)
        break;
    } else if (after_call) {
      return after_call;
    } else {
      start = range.start;
    }
  }
  return start;
}

// With more ways out than there are breakpoints, the laps that take the others go untimed.
static void add_finishes(struct lc_track *track, const struct lc_cfg *cfg, uint32_t loop,
                         uint64_t bias) {
  LC_EACH (block, cfg->loops.items[loop].blocks)
    LC_EACH (to, cfg->blocks.items[*block].successors) {
      uint64_t address = cfg->blocks.items[*to].range.start + bias;
      if (!lc_cfg_loop_holds(cfg, loop, *to) && track->finish_count < LC_MOST_FINISHES &&
          !cfg->blocks.items[*to].is_landing_pad && address != track->finishes[0])
        track->finishes[track->finish_count++] = address;
    }
}

bool lc_stopwatch_start(struct lc_stopwatch *stopwatch, struct lc_replayer *replayer,
                        struct lc_routine *routine, uint32_t loop, uint32_t tid, uint64_t bias) {
  uint64_t start = start_of(replayer, routine, loop);
  struct lc_track track = {.start = start + bias};
  add_finishes(&track, &routine->cfg, loop, bias);
  stopwatch->loop = loop;
  return start && arm(stopwatch, track, tid);
}

struct lc_laps lc_stopwatch_read(struct lc_stopwatch *stopwatch, struct lc_replayer *replayer,
                                 struct lc_arena *arena) {
  struct lc_laps laps = {0};
  struct lc_perf_events hits = drain(stopwatch, arena);
  struct lc_lap *lap = &stopwatch->under_way;
  LC_EACH (hit, hits) {
    if (hit->type != PERF_RECORD_SAMPLE)
      continue;
    if (hit->ip == stopwatch->track.start) {
      stopwatch->starts++;
      stopwatch->clock_at_start = hit->count;
      *lap = lc_replay_lap(replayer, hit, stopwatch->loop, arena);
      LC_PUSH(arena, &laps, {.passage = lap->passage, .length = lap->length});
    } else if (lap->turns) {
      uint64_t time = hit->count - stopwatch->clock_at_start;
      if (time >= LONG_LAP || (stopwatch->starts > 1 && stopwatch->starts < LC_LAPS))
        LC_PUSH(arena, &laps,
                {.turns = lap->turns,
                 .share_at_home = lap->share_at_home,
                 .seconds = 1e-9 * (double)time});
      lap->turns = 0;
    }
  }
  return laps;
}

bool lc_stopwatch_is_spent(const struct lc_stopwatch *stopwatch, bool is_wanted) {
  bool is_between_laps = !stopwatch->under_way.turns;
  return (stopwatch->starts == LC_LAPS && is_between_laps) ||
         lc_event_now() - stopwatch->armed_at > (!is_between_laps ? LONG_PATIENCE
                                                 : is_wanted      ? SHORT_PATIENCE
                                                                  : PATIENCE);
}
