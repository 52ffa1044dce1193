// Adds up what replays found.
#pragma once

#include "sampler/replay/drivers.h"
#include "sampler/replay/replay.h"
#include "sampler/replay/speed.h"

// What replays found. Its arrays only grow, so a copy of it is a snapshot.
struct lc_replay_totals {
  struct lc_observed_paths paths;
  double samples;      // that they stand for
  bool has_whole_call; // some replay followed a call of the function from start to end

  struct lc_speeds pairs, spans;

  struct lc_observed_paths entry_paths; // from breakpoints before the loop
  double entry_length;                  // of them all, in instructions
};

struct lc_span_start {
  struct lc_progress progress;
  uint32_t tid;
  uint64_t time;
  uint64_t samples; // of that thread in the stratum, since then
};

// What timer.c keeps of a stratum.
struct lc_stratum_timing {
  struct lc_timed_loops loops;
  uint64_t samples, visits; // a visit is a thread's successive samples in it
  double spent_on_pairs, spent_on_spans;
  uint64_t samples_at_pair, samples_at_span, span_wait;
  uint32_t pairs_tried, spans_tried, burst_pairs;
  uint32_t futile_spans; // in a row
  size_t trusted_pairs, trusted_spans;
  struct lc_span_start *span_start;
  bool wants_bursts;   // it is among the timer's `burst_strata`
  bool matches_states; // its bursts go to state_match.c, since nothing else gave it a speed
  struct lc_speeds matches;
  uint32_t failed_matches;
};

struct lc_stratum {
  struct lc_replay_function *function;
  uint64_t waiting; // samples that no replay stands for yet
  uint32_t replays, watches;
  bool spins; // it waits for another thread, so its iterations tell nothing
  struct lc_stratum_timing timing;
  struct lc_driver_shares drivers;
  uint32_t latest_block;                                   // of its latest sample
  uint32_t by_dispatch_cycles[LC_MAX_DISPATCH_CYCLES + 1]; // its samples; at 0, with no reading
  double log_reach, reaches; // the sum over the replays that had one, and their count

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
// `speeds` are the pairs or the spans of its totals.
void lc_stats_add_speed(struct lc_stratum *stratum, struct lc_speeds *speeds,
                        struct lc_speed speed);
void lc_stats_add_entry(struct lc_stratum *stratum, struct lc_watched_entry entry);
// Adds observed paths, branches and iteration rates to the modules of a recording that has its
// samples.
void lc_stats_finish(const struct lc_replay_functions *functions, struct lc_recording *recording);
