// Passes the outcomes that a replay sees on to the predictor, and weighs them against those that
// breakpoints saw.
#pragma once

#include "sampler/replay/state.h"

// For an indirect jump or call.
void lc_note_target(struct lc_replay_state *state, struct lc_op *jump, uint64_t target);
// For a loop that was followed from its entry to its exit.
void lc_note_trip_count(struct lc_replay_state *state, const struct lc_replay_frame *frame);
// For a conditional branch. If a breakpoint should watch it, that is listed in the result.
void lc_note_direction(struct lc_replay_state *state, struct lc_op *branch, struct lc_flags flags,
                       enum lc_branch_direction outcome);

static inline uint64_t lc_direction_count(const struct lc_outcomes *outcomes) {
  return outcomes->directions[LC_TAKEN] + outcomes->directions[LC_NOT_TAKEN];
}

// Whether breakpoints contradict what replays saw of it.
bool lc_is_misread(const struct lc_op *branch);
// Those of replays or those of breakpoints.
const struct lc_outcomes *lc_trusted_outcomes(const struct lc_op *branch);
