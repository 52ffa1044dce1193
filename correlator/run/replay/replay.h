// A replay takes a sample's registers and runs the program on from there, in this process and on
// its integer instructions alone. The program itself goes on undisturbed.
//
// The sample's function is the replay's home. Only its loops are counted.
#pragma once

#include "run/replay/emulator.h"

enum { LC_MOST_OUTCOMES = 256 };

// Successive outcomes of a branch.
struct lc_outcomes {
  struct lc_op *branch;
  bool was_undecided; // at some time, by data that a replay cannot compute
  size_t count;
  bool taken[LC_MOST_OUTCOMES];
};

// What a replay saw of its home.
struct lc_sighting {
  struct lc_passages passages; // a weight is runs per instruction of the home
  LC_ARRAY(struct lc_outcomes *) forks;
};

// A stretch of a function, from before one of its outermost loops to the next call or the return.
struct lc_lap {
  struct lc_passage passage; // with no stops if it could not be followed
  double length;             // in instructions at home
  // Of its stay in that loop, which is nearly all the time up to there; 0 if that cannot be timed.
  double turns, in_loop, share_at_home, seconds;
};

struct lc_replayer {
  struct lc_collector *collector;
  struct lc_routines *routines;
  struct lc_memory *memory;
  struct lc_level *levels;
  uint32_t effort; // instructions that a replay runs before it starts to hurry
  uint32_t replays;
  uint64_t random;
};

void lc_replayer_init(struct lc_replayer *replayer, struct lc_collector *collector,
                      struct lc_routines *routines, uint32_t effort);

struct lc_sighting lc_replay(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                             struct lc_arena *arena);
// Instructions per second between two close samples of a thread; NaN if that cannot be told.
double lc_replay_pace(struct lc_replayer *replayer, const struct lc_perf_event *earlier,
                      const struct lc_perf_event *later);

struct lc_lap lc_replay_lap(struct lc_replayer *replayer, const struct lc_perf_event *start,
                            uint32_t loop, struct lc_arena *arena);

struct lc_branch lc_outcomes_tally(const struct lc_outcomes *outcomes);
