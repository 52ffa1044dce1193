// Finds the loops that are under way at a sample, in its function and in the callers, and keeps
// what the timer learns about each.
#pragma once

#include "sampler/replay/census.h"
#include "sampler/replay/position.h"
#include "sampler/replay/speed.h"

enum { LC_MAX_CHAIN_LINKS = 12 };

// The pairs or the spans of a loop.
struct lc_speed_series {
  struct lc_speeds speeds;
  size_t tries, rises, falls, trusted;
  uint64_t next_try; // by the count of the loop's samples
};

// A loop further out in the chains of a loop's samples.
struct lc_driver_share {
  const struct lc_timed_loop *driver;
  uint64_t samples;     // of the inner loop, under it
  uint64_t first, last; // the driver's count at the first and the last of those
};

struct lc_timed_loop {
  struct lc_loop_ref loop;
  bool is_recursive;
  // Samples under it, in any function. A visit is a thread's successive ones.
  uint64_t samples, visits;
  uint64_t own_samples; // those in its own function
  LC_ARRAY(struct lc_driver_share) drivers;
  uint64_t phase_start; // its count when another loop last came to take much of its time

  // The rest is for timer.c.
  uint64_t phase_seen;                // the start that the schedule below goes by
  uint64_t wanted;                    // the samples that could have done with its speed
  double length;                      // as in its first position
  uint32_t positions, last_positions; // all, and those in an entry's last iteration
  double most_left;                   // of all its positions
  double latest_rate;                 // in iterations per second
  struct lc_speed_series pairs, spans;
  uint64_t pair_starts, pair_losses; // close samples: the first is under it; the second may be
  uint32_t burst_pairs, last_burst;
  LC_ARRAY(uint64_t) rests; // iterations left, at samples that were taken by chance
  struct lc_open_span {
    uint32_t tid; // 0 if none is under way
    struct lc_loop_position position;
    uint64_t began, seen_at; // the times of its first and its latest sample
    uint64_t from, samples;  // the loop's count at its start; its thread's since then
    uint64_t armed;          // those of the latter while a breakpoint was
  } span;

  LC_ARRAY(struct lc_census) censuses;
  size_t confirmed_censuses; // the first so many, after which it had a sample
  uint32_t censuses_tried;
  double census_seconds, spent_on_censuses; // the last one's CPU time, and that of all
  bool has_reference;                       // a loop under it has speeds
  uint64_t driven, next_census; // by the count of the samples that could have done with one
};

// Innermost first.
struct lc_loop_chain {
  struct lc_chain_link {
    struct lc_timed_loop *loop;
    struct lc_activation call;
    bool is_new;      // the thread's previous sample was not under it
    bool is_presumed; // it was, and the stack of this one could not be unwound so far
  } items[LC_MAX_CHAIN_LINKS];
  size_t count;
};

// Of a sample in user code. `previous` is the chain of the thread's last one. The callers in the
// sample's own module are decoded only if `is_replayed`.
void lc_loop_chain_find(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                        bool is_replayed, const struct lc_loop_chain *previous,
                        struct lc_loop_chain *chain);
// Counts its sample for each of its loops.
void lc_loop_chain_count(const struct lc_loop_chain *chain);
// NULL if the loop has had no sample under that one.
struct lc_driver_share *lc_driver_share_of(const struct lc_timed_loop *loop,
                                           const struct lc_timed_loop *driver);
// The link of the same loop in the same call, or NULL.
const struct lc_chain_link *lc_loop_chain_same_link(const struct lc_loop_chain *chain,
                                                    const struct lc_chain_link *link);

// Iterations per second that it cannot reach.
static inline double lc_timed_loop_max_rate(const struct lc_timed_loop *loop) {
  return LC_MAX_INSN_RATE / loop->length;
}
