// Adds up what replays found.
#pragma once

#include "sampler/replay/replay.h"

// What replays found. Its arrays only grow, so a copy of it is a snapshot.
struct lc_replay_totals {
  struct lc_observed_paths paths;
  double samples;      // that they stand for
  bool has_whole_call; // some replay followed a call of the function from start to end

  struct lc_observed_paths entry_paths; // from breakpoints before the loop
  double entry_length;                  // of them all, in instructions
};

struct lc_stratum {
  struct lc_replay_function *function;
  uint64_t waiting; // samples that no replay stands for yet
  uint32_t replays, watches;
  bool spins;                // it waits for another thread, so its iterations tell nothing
  bool is_nest;              // it has had a sample in an inner loop
  double log_reach, reaches; // the sum over the replays that had one, and their count

  // For host_readings.c:
  uint32_t by_dispatch_cycles[LC_MAX_DISPATCH_CYCLES + 1]; // its samples; at 0, with no reading
  uint64_t samples_with_line_rate;
  double line_rates; // the lines that memory gave in a second, summed over those

  // A replay reads memory some time after its sample. If the program had left the stratum for good
  // by then, the data may be that of its next phase; so a later sample has to confirm it.
  struct lc_replay_totals totals, confirmed;
  uint64_t updated_at;
};

// Counts a sample in a block, and returns its stratum.
struct lc_stratum *lc_stats_add_sample(struct lc_replay_function *function, uint32_t block,
                                       uint64_t time);
// The window for its next replay: the geometric mean of what earlier ones reached.
double lc_stratum_window(const struct lc_stratum *stratum);

void lc_stats_add_replay(struct lc_stratum *stratum, struct lc_replay_result result);
void lc_stats_add_entry(struct lc_stratum *stratum, struct lc_watched_entry entry);
// Adds observed paths, branches and iteration rates to the modules of a recording that has its
// samples.
void lc_stats_finish(const struct lc_replay_functions *functions, struct lc_recording *recording);
