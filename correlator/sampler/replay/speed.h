// What ran between two samples of a thread.
#pragma once

#include "sampler/replay/progress.h"

// Instructions per second that no core reaches.
#define LC_MAX_INSN_RATE 25e9

// It holds only if both samples are in one entry to a loop; rates.c decides whether they are.
struct lc_speed {
  bool has_advanced; // or else the entry has surely ended, and only `limit` is set
  // In instructions per second: how fast the thread seems to have run, and how fast it must have
  // run to finish the entry. That is infinite if the loop's end is not known.
  double insn_rate, limit;
  uint32_t loop;  // of the sampled function; all that ran of the nest is in it
  double seconds; // of that loop, children included
  double doubt;   // the share that `seconds` may be off by
  double iterations[LC_MAX_TIMED_LOOPS];
  double taken_at; // by the count of its stratum's samples
};

struct lc_speeds {
  LC_ARRAY_FIELDS(struct lc_speed);
};

// Fills in `progress` from the inside out, until a loop has `enough` instructions left or
// `max_steps` are spent.
void lc_replay_progress(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                        double enough, uint32_t max_steps, struct lc_progress *progress);

// The two functions below return false if the samples tell nothing.

// Of a pair: two samples with `seconds` of the thread's time between them. `later` is NULL if it is
// in another nest.
bool lc_speed_of_pair(struct lc_replayer *replayer, const struct lc_replay_function *function,
                      const struct lc_timed_loops *timed, const struct lc_perf_event *earlier,
                      const struct lc_perf_event *later, double seconds, struct lc_speed *speed);
// The same, by a replay of all that lies between the two, which are in one nest.
bool lc_speed_by_state_match(struct lc_replayer *replayer,
                             const struct lc_replay_function *function,
                             const struct lc_timed_loops *timed,
                             const struct lc_perf_event *earlier, const struct lc_perf_event *later,
                             double seconds, struct lc_speed *speed);
// Of a span: two samples that are `gap` apart, of which the nest had `seconds`.
bool lc_speed_of_span(const struct lc_progress *earlier, const struct lc_progress *later,
                      const struct lc_replay_function *function, double gap, double seconds,
                      struct lc_speed *speed);
