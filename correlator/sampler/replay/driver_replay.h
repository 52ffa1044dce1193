// Takes the census of a driver: a loop that runs others, as a loop over blocks calls its kernels.
#pragma once

#include "sampler/replay/census.h"

// Of the iteration after the sampled one. It has one entry for each loop, the driver included.
// `census` starts as all zeros but for its `guess`. The replay enters the module of `start`.
bool lc_replay_census(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                      const struct lc_activation *start, struct lc_loop_ref driver,
                      uint32_t max_steps, struct lc_census *census, struct lc_arena *arena);
