// Turns speeds, trip counts and censuses into an iteration rate for each loop.
#pragma once

#include "sampler/replay/loop_chain.h"
#include "sampler/replay/ratio.h"

// Its iterations per second of the time under it.
struct lc_inexact lc_timed_loop_rate(const struct lc_timed_loop *loop);

// `samples` are those of the function's module in the profile.
void lc_rates_finish(const struct lc_replay_function *function, const struct lc_samples *samples,
                     double seconds_per_sample, struct lc_iteration_rates *out);
