// Observes the nests that samples fall in, within a share of the program's CPU time.
#pragma once

#include "sampler/replay/state.h"

struct lc_nest_observer;

struct lc_nest_observer *lc_nest_observer_create(struct lc_replayer *replayer, bool is_thorough);
void lc_nest_observer_destroy(struct lc_nest_observer *observer);

// Comes before each batch of samples. `seconds` is the CPU time sampled so far, with the batch.
void lc_nest_observer_begin_batch(struct lc_nest_observer *observer, double seconds,
                                  bool may_replay);
// Takes a sample in a block of a function, and may replay it if the batch allows that.
void lc_nest_observer_take(struct lc_nest_observer *observer, const struct lc_perf_event *sample,
                           struct lc_replay_function *function, uint32_t block);
// Gives the recording's modules their nests, which last as long as the observer.
void lc_nest_observer_finish(struct lc_nest_observer *observer, struct lc_recording *recording);
