// Adds up replays. A function's time is split into strata, one for each outermost loop and one for
// the rest; a replay stands for its stratum's samples since the previous one.
#pragma once

#include "sampler/replay/replay.h"

// What replays found. Its arrays only grow, so a copy of it is a snapshot.
struct lc_replay_totals {
  struct lc_observed_paths passages;
  double samples;      // that they stand for
  bool has_whole_call; // some replay followed a call of the function from start to end

  LC_ARRAY(struct lc_speed) speeds;

  struct lc_observed_paths lap_passages;
  double lap_length; // of them all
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
  uint64_t harvested_at;
};

// All zeros but `arena` is empty.
struct lc_replay_stats {
  struct lc_arena *arena;
  LC_ARRAY(struct lc_replay_function *) routines;
};

// Counts a sample in a block, and returns its stratum.
struct lc_stratum *lc_replay_stats_add_sample(struct lc_replay_stats *stats,
                                              struct lc_replay_function *routine, uint32_t block,
                                              uint64_t time);
// For the next replay.
double lc_stratum_window(const struct lc_stratum *stratum);
void lc_replay_stats_add(struct lc_replay_stats *stats, const struct lc_replay_function *routine,
                         struct lc_stratum *stratum, struct lc_replay_result sighting);
// Whether its next pair of samples must be tried, however little credit is left.
bool lc_stratum_is_due_for_pair(const struct lc_stratum *stratum);
// Takes what a pair of samples gave, which may be nothing.
void lc_replay_stats_add_speed(struct lc_replay_stats *stats, struct lc_stratum *stratum,
                               struct lc_speed speed);
void lc_replay_stats_add_timed_entry(struct lc_replay_stats *stats, struct lc_stratum *stratum,
                                     struct lc_timed_entry lap);
void lc_replay_stats_add_branch(struct lc_replay_stats *stats, struct lc_mapped_file *file,
                                struct lc_branch branch);
// Adds passages and paces to the modules of a recording that has its samples.
void lc_replay_stats_close(const struct lc_replay_stats *stats, struct lc_recording *recording);
