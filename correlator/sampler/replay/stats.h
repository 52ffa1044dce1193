// Adds up what replays found.
#pragma once

#include "sampler/replay/replay.h"

// What replays found. Its arrays only grow, so a copy of it is a snapshot.
struct lc_replay_totals {
  struct lc_observed_paths paths;
  double samples;      // that they stand for
  bool has_whole_call; // some replay followed a call of the function from start to end

  LC_ARRAY(struct lc_speed) speeds;

  struct lc_observed_paths entry_paths; // from breakpoints before the loop
  double entry_length;                  // of them all, in instructions
};

struct lc_stratum {
  uint64_t waiting; // samples that no replay stands for yet
  uint32_t replays, watches;
  uint64_t samples_since_pair;        // since a pair of samples was last tried for a speed
  uint32_t pairs_tried, pairs_failed; // in all, and in a row
  double log_reach, reaches;          // the sum over the replays that had one, and their count

  // A replay reads memory some time after its sample. If the program had left the stratum for good
  // by then, the data may be that of its next phase; so a later sample has to confirm it.
  struct lc_replay_totals totals, confirmed;
  uint64_t updated_at;
};

// All zeros but `arena` is empty.
struct lc_replay_stats {
  struct lc_arena *arena;
  LC_ARRAY(struct lc_replay_function *) functions;
};

// Counts a sample in a block, and returns its stratum.
struct lc_stratum *lc_replay_stats_add_sample(struct lc_replay_stats *stats,
                                              struct lc_replay_function *function, uint32_t block,
                                              uint64_t time);
// The window for its next replay: the geometric mean of what earlier ones reached.
double lc_stratum_window(const struct lc_stratum *stratum);
void lc_replay_stats_add(struct lc_replay_stats *stats, const struct lc_replay_function *function,
                         struct lc_stratum *stratum, struct lc_replay_result result);
// Whether its next pair of samples must be tried, however little credit is left.
bool lc_stratum_is_due_for_pair(const struct lc_stratum *stratum);
// Takes what a pair of samples gave, which may be nothing.
void lc_replay_stats_add_speed(struct lc_replay_stats *stats, struct lc_stratum *stratum,
                               struct lc_speed speed);
void lc_replay_stats_add_entry(struct lc_replay_stats *stats, struct lc_stratum *stratum,
                               struct lc_watched_entry entry);
void lc_replay_stats_add_branch(struct lc_replay_stats *stats, struct lc_mapped_file *file,
                                struct lc_branch branch);
// Adds observed paths and iteration rates to the modules of a recording that has its samples.
void lc_replay_stats_close(const struct lc_replay_stats *stats, struct lc_recording *recording);
