// A replay takes a sample's registers and runs the program on from there, in this process and on
// its integer instructions alone. The program itself goes on undisturbed.
//
// The sample's function is the replay's home. Only its loops are counted.
#pragma once

#include "sampler/replay/emulator.h"

enum { LC_MAX_OUTCOMES = 256 };

// Successive outcomes of a branch.
struct lc_outcomes {
  struct lc_op *branch;
  bool was_undecided; // at some time, by data that a replay cannot compute
  size_t count;
  bool taken[LC_MAX_OUTCOMES];
};

// What a replay saw of its home.
struct lc_replay_result {
  struct lc_observed_paths passages; // a weight is runs per instruction of the home
  LC_ARRAY(struct lc_outcomes *) forks;
  double reach; // the instructions of the home that the usual effort would cover
};

// A stretch of a function, from before one of its outermost loops to the next call or the return.
struct lc_timed_entry {
  struct lc_observed_path passage; // with no stops if it could not be followed
  double length;                   // in instructions at home
};

// Of one of the loops around a sample. All zeros if it cannot be told.
struct lc_speed {
  uint32_t loop;
  double turns_per_second; // of the time at home
  double part;             // its share of the instructions at home
};

struct lc_replayer {
  struct lc_collector *collector;
  struct lc_replay_functions *routines;
  struct lc_memory *memory;
  struct lc_replay_frame *levels;
  uint32_t detail_level; // instructions that a replay runs before it starts to hurry
  uint32_t replays;
  uint64_t random;
};

void lc_replayer_init(struct lc_replayer *replayer, struct lc_collector *collector,
                      struct lc_replay_functions *routines, uint32_t detail_level);

// It counts passages over `window` instructions of the home, or if that is 0, for its usual effort.
struct lc_replay_result lc_replay(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                                  double window, struct lc_arena *arena);
// Between two close samples of a thread.
struct lc_speed lc_replay_speed(struct lc_replayer *replayer, const struct lc_perf_event *earlier,
                                const struct lc_perf_event *later);
struct lc_timed_entry lc_replay_timed_entry(struct lc_replayer *replayer,
                                            const struct lc_perf_event *start,
                                            struct lc_arena *arena);

struct lc_branch lc_outcomes_tally(const struct lc_outcomes *outcomes);
