// Counts the iterations of all loops that a replay runs.
#pragma once

#include "sampler/replay/state.h"

// All the loops that one iteration of a driver runs, in whatever function.
struct lc_census {
  LC_ARRAY(struct lc_census_entry {
    struct lc_loop_ref loop;
    double iterations; // NaN if they are not known
    double ended_at;   // in instructions
    bool follows_guess;
    uint32_t depth; // of its frame
  }) entries;
  uint64_t read_at; // when it had read the program's memory
  double length;    // of the iteration, in instructions
  // Where an undecided branch goes; by a coin's toss if this is undecided too.
  enum lc_branch_direction guess;
};

// Adds to the entry of the same loop, if there is one.
void lc_census_add(struct lc_census *census, const struct lc_census_entry *entry,
                   struct lc_arena *arena);
// All zeros if the loop did not run.
struct lc_census_entry lc_census_entry_of(const struct lc_census *census, struct lc_loop_ref loop);

// For frames.c. `runs` are the iterations that were not skipped.
void lc_census_leave_loop(struct lc_replay_state *state, const struct lc_replay_frame *frame,
                          uint32_t runs);
