// Works out how far the trip counts that replays saw can be trusted.
#pragma once

#include "sampler/replay/ratio.h"
#include "sampler/replay/state.h"

// Takes the weighted paths of one replay. `owners` are those of its result, or NULL.
void lc_trip_tally_add(struct lc_replay_function *function, const struct lc_observed_paths *paths,
                       const struct lc_owner *owners);
// The iterations of an entry; NaN if no replay has followed one.
double lc_trip_tally_mean(struct lc_loop_ref loop);
// The iterations in one of the loop around it.
struct lc_inexact lc_trip_tally_per_parent(struct lc_loop_ref loop);
// Call it at a sample that confirms the replays of an outermost loop so far; see stats.h.
void lc_trip_tally_confirm(struct lc_loop_ref loop);
// By confirmed replays alone. With none of those, the error is too large for any use.
struct lc_inexact lc_trip_tally_confirmed_per_parent(struct lc_loop_ref loop);
void lc_trip_tally_finish(const struct lc_replay_function *function, struct lc_trip_errors *out);
