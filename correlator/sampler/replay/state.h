// The state of one replay, which walk.c, frames.c, branch.c and replay.c share.
#pragma once

#include "sampler/replay/activation.h"
#include "sampler/replay/loop_steps.h"

enum { LC_MAX_FRAMES = 40, LC_MAX_NODES = 256 };

// What a replay has run, skipped iterations included.
struct lc_insn_counts {
  double all, own; // in any function, and in the sampled one
};

// How an undecided branch was guessed, from the better to the worse.
enum lc_guess { LC_NO_GUESS, LC_GUESS_BY_WATCH, LC_BLIND_GUESS, LC_GUESS_KINDS };

// A call of a function, or an entry to one of its loops.
struct lc_replay_frame {
  struct lc_replay_function *function;
  uint32_t loop;     // LC_NO_INDEX for a call
  bool is_under_way; // it started before the sample

  // Of a call.
  uint64_t bias;
  struct lc_slots slots;
  uint32_t block, op; // where it goes on

  // Of a loop.
  uint64_t iterations;
  struct lc_loop_steps steps;
  bool has_branches, has_guessed;
  bool is_count_unknown;
  bool is_bound;                 // it may have left earlier
  bool is_too_late;              // its counter was read after the sample
  uint32_t data_bound_depth;     // of the outermost loop inside that ends by data it walks over
  enum lc_guess bound_guess;     // the worst that may have chosen its bound
  uint32_t deadline;             // after a skip: the arrival by which it must have left
  uint64_t skipped;              // iterations whose length is still to be corrected
  struct lc_insn_counts typical; // the mean of `typical_count` iterations
  uint32_t typical_count;
  struct lc_insn_counts entered;
  struct lc_contexts contexts; // as it was entered

  // The iteration, or the call, that is going on.
  struct lc_insn_counts began;
  uint32_t blind_guesses_before;
  bool is_whole, is_counted; // it began after the sample; its nodes are being noted
  bool is_invalid, is_guessed, holds_bound;
  // Its worst guess, and a block that only its guesses lead to, or LC_NO_INDEX.
  enum lc_guess guess;
  uint32_t guessed_block;
  size_t node_count;
  struct lc_path_node nodes[LC_MAX_NODES];
};

// What was counted of the paths through the sampled function, or through one of its loops.
struct lc_owner {
  bool holds_sample;
  double first_end, last_end; // in instructions of the sampled function
  uint32_t counted, invalid;
  uint32_t entries[LC_GUESS_KINDS]; // to the loop, by what may have chosen their bounds
  uint32_t guarded[LC_GUESS_KINDS]; // the same, by what decided that they run
};

struct lc_pending_path {
  struct lc_observed_path path;
  const struct lc_owner *owner;
  double end;
};

// What a replay saw of the sampled function.
struct lc_replay_result {
  struct lc_observed_paths paths; // a weight is runs per instruction of that function
  LC_ARRAY(struct lc_op *)
  to_watch;                      // branches on data that a replay cannot compute, or may misread
  const struct lc_owner *owners; // as in the state, or NULL
  double reach; // the instructions of that function that one step budget would cover
};

// What lasts from one replay to the next.
struct lc_replayer {
  struct lc_collector *collector;
  struct lc_replay_functions functions;
  struct lc_memory memory;
  struct lc_predictor predictor;
  struct lc_replay_frame frames[LC_MAX_FRAMES];
  uint32_t step_budget; // instructions that a replay runs before it fast-forwards
  uint32_t replays;
  uint64_t random;
};

static inline uint32_t lc_replayer_random(struct lc_replayer *replayer) {
  replayer->random = replayer->random * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(replayer->random >> 33);
}

struct lc_replay_state {
  struct lc_replayer *replayer;
  const struct lc_activation *start; // the caller to start in, or NULL
  const struct lc_sampled_process *process;
  struct lc_emulator emulator;
  struct lc_replay_frame *top, *call; // the innermost frame, and the innermost that is a call
  struct lc_replay_function *sampled;
  uint32_t nest; // the outermost loop around the sample, or LC_NO_INDEX
  struct lc_insn_counts counts;

  bool fast_forwards;     // it skips in outer loops too, and counts hardly any new paths
  bool skips_calls;       // it enters no function
  bool is_over;           // it cannot go on
  uint32_t blind_guesses; // branches that it had no ground to decide

  // For a trace of addresses.
  bool skips_nothing;
  void (*before_op)(struct lc_replay_state *state, const struct lc_op *op); // or NULL

  struct lc_history history;
  uint64_t skipped_outcomes; // at least, in the iterations that it skipped

  struct lc_owner *owners; // the function's, then each loop's; NULL to count nothing
  LC_ARRAY(struct lc_pending_path) paths;
  struct lc_census *census; // to fill in, or NULL
  struct lc_replay_result result;
  struct lc_arena *arena;
};
