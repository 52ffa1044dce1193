// Decides which samples to replay and which branches to watch, within a share of the program's CPU
// time.
#pragma once

#include "profile/collector.h"
#include "sampler/replay/gap.h"
#include "sampler/ring.h"

struct lc_replay_scheduler;

// NULL on a host whose code cannot be replayed.
struct lc_replay_scheduler *lc_replay_scheduler_create(struct lc_collector *collector,
                                                       bool is_thorough, double seconds_per_sample,
                                                       struct lc_kernel_costs *costs,
                                                       struct lc_notes *notes);
void lc_replay_scheduler_destroy(struct lc_replay_scheduler *scheduler);

// Reads the breakpoints, and ends the watches that are done, or all if `ends_all`. Call it after
// draining the clocks and before the next two functions.
void lc_replay_scheduler_poll(struct lc_replay_scheduler *scheduler, bool ends_all);
// Whether a breakpoint may have slowed the program at this sample, which then must not count.
bool lc_replay_scheduler_has_disturbed(const struct lc_replay_scheduler *scheduler,
                                       const struct lc_perf_event *sample);
// Takes the latest events, once the collector has. `seconds` is the CPU time sampled so far.
void lc_replay_scheduler_take(struct lc_replay_scheduler *scheduler,
                              const struct lc_perf_events *events, double seconds);
// While a breakpoint is armed, the scheduler has to see each sample soon.
bool lc_replay_scheduler_is_watching(const struct lc_replay_scheduler *scheduler);
// Whether the recorder is beyond its limit for all work, so that it will replay next to nothing.
bool lc_replay_scheduler_is_in_debt(const struct lc_replay_scheduler *scheduler);

// Call it after lc_collector_finish, and end all watches before that.
void lc_replay_scheduler_finish(struct lc_replay_scheduler *scheduler,
                                struct lc_recording *recording);
