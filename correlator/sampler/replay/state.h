// The state of one replay, which walk.c, levels.c and replay.c share.
#pragma once

#include "sampler/replay/loop_steps.h"
#include "sampler/replay/replay.h"

enum { LC_MAX_LEVELS = 40, LC_MAX_STOPS = 256 };

// Counts instructions, those of leaps included.
struct lc_clock {
  double all, at_home;
  double in_nest, turns; // the home's outermost loop that is being timed, and its iterations
  double skipped_calls;  // whose instructions are missing
};

static inline struct lc_clock lc_clock_plus(struct lc_clock a, double times, struct lc_clock b) {
  return (struct lc_clock){a.all + times * b.all, a.at_home + times * b.at_home,
                           a.in_nest + times * b.in_nest, a.turns + times * b.turns,
                           a.skipped_calls + times * b.skipped_calls};
}

// A call of a function, or a stay in one of its loops.
struct lc_replay_frame {
  struct lc_replay_function *routine;
  uint32_t loop;     // LC_NO_INDEX for a call
  bool is_under_way; // it started before the sample

  // Of a call.
  uint64_t bias;
  struct lc_slots slots;
  uint32_t block, op; // where it goes on

  // Of a loop.
  uint64_t iterations;
  struct lc_loop_steps stride;
  bool has_forks, has_guessed;
  bool is_doubtful;                       // its count is not known
  bool is_bound;                          // it may have left earlier
  bool is_too_late;                       // its counter was read after the sample
  uint32_t deadline;                      // after a leap: the arrival by which it must have left
  uint64_t leapt;                         // iterations whose length is still to be corrected
  struct lc_clock first_arrival, typical; // the mean of `typical_count` iterations
  uint32_t typical_count;

  // The iteration, or the call, that is going on.
  struct lc_clock began;
  uint32_t doubts_before;
  bool is_whole, is_counted, is_spoilt, is_guessed, holds_bound;
  size_t stop_count;
  struct lc_path_node stops[LC_MAX_STOPS];
};

// The passages of one owner in the home.
struct lc_owner {
  bool holds_sample;
  double first_end, last_end; // by the clock at home
  uint32_t counted, spoilt;
};

struct lc_seen_observed_path {
  struct lc_observed_path passage;
  const struct lc_owner *owner;
  double end;
};

// How far a loop that was under way had come.
struct lc_loop_progress {
  const struct lc_replay_function *routine;
  uint32_t loop;
  uint64_t iterations_left;
  struct lc_clock first_arrival, typical, end;
};

struct lc_replay_state {
  struct lc_replayer *replayer;
  const struct lc_sampled_process *process;
  struct lc_emulator emulator;
  struct lc_replay_frame *top, *call; // the innermost level, and the innermost that is a call
  struct lc_replay_function *home;
  uint32_t nest; // the outermost loop around the sample, or LC_NO_INDEX
  struct lc_clock clock;

  bool hurries;      // it leaps over outer loops too, and counts no new passages but a few
  bool is_over;      // it cannot go on
  bool is_unclocked; // the clock is off by an unknown amount
  uint32_t doubts;   // branches that it had no ground to decide

  struct lc_owner *owners; // the function's, then each loop's; NULL to count nothing
  LC_ARRAY(struct lc_seen_observed_path) passages;
  LC_ARRAY(struct lc_loop_progress) readings; // innermost first
  struct lc_replay_result sighting;
  struct lc_arena *arena;
};

// walk.c follows the control flow.
bool lc_replay_state_start(struct lc_replay_state *run, const struct lc_perf_event *sample);
// Up to the next transfer of control.
void lc_replay_state_advance(struct lc_replay_state *run);

// levels.c keeps track of calls and loops.
void lc_replay_state_enter_call(struct lc_replay_state *run, struct lc_replay_function *routine,
                                uint64_t bias, uint32_t block, bool is_under_way);
void lc_replay_state_leave_call(struct lc_replay_state *run);
void lc_replay_state_move(struct lc_replay_state *run, uint32_t block);
// Notes that the length of this stay in a loop is not known.
void lc_replay_state_lose_length(struct lc_replay_state *run, const struct lc_replay_frame *level);
bool lc_replay_frame_is_trustworthy(const struct lc_replay_frame *level);
struct lc_observed_path lc_replay_frame_observed_path(const struct lc_replay_frame *level,
                                                      enum lc_observed_path_kind kind,
                                                      const struct lc_path_node *stops,
                                                      size_t count, struct lc_arena *arena);
// Notes the long loops that a replay which ends here leaves open.
void lc_replay_state_abandon(struct lc_replay_state *run);

// branch.c decides whether a conditional branch is taken.
bool lc_replay_state_branch(struct lc_replay_state *run, struct lc_op *branch);
