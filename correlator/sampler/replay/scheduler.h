// Decides which samples to replay and which branches to watch, within a share of the program's CPU
// time.
#pragma once

#include "sampler/replay/emulator.h"
#include "sampler/ring.h"

struct lc_inspector;

// NULL on a host whose code cannot be replayed.
struct lc_inspector *lc_inspector_create(struct lc_collector *collector, bool is_thorough,
                                         struct lc_notes *notes);
void lc_inspector_destroy(struct lc_inspector *inspector);

// Reads the breakpoints. It comes between draining the clocks and the next two.
void lc_inspector_poll(struct lc_inspector *inspector);
// Whether a breakpoint may have slowed the program at this sample, which then must not count.
bool lc_inspector_has_disturbed(const struct lc_inspector *inspector,
                                const struct lc_perf_event *sample);
// Takes the latest events, once the collector has. `seconds` is the CPU time sampled so far.
void lc_inspector_take(struct lc_inspector *inspector, const struct lc_perf_events *events,
                       double seconds);
// While it is, it has to see each sample soon.
bool lc_inspector_is_watching(const struct lc_inspector *inspector);
// Comes before lc_collector_finish.
void lc_inspector_stop(struct lc_inspector *inspector);
// Comes after it.
void lc_inspector_finish(const struct lc_inspector *inspector, struct lc_recording *recording);
