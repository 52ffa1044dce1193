// Follows a replay's control flow.
#pragma once

#include "sampler/replay/state.h"

// Returns false if no replay can start at the sample.
bool lc_walk_start(struct lc_replay_state *state, const struct lc_perf_event *sample);
// After the start: goes back to where the nest around the sample was entered.
void lc_walk_rewind(struct lc_replay_state *state);
// Runs up to and including the next transfer of control.
void lc_walk_advance(struct lc_replay_state *state);
