// Decides which samples to take speeds from, within a share of the program's CPU time.
#pragma once

#include "base/map.h"
#include "sampler/replay/armed_time.h"
#include "sampler/replay/burst.h"
#include "sampler/replay/stats.h"

// What the recorder's limit for all its work still allows.
enum lc_credit {
  LC_NO_CREDIT,
  LC_CREDIT_FOR_NEEDS, // the few replays and speeds without which a stratum has no figures
  LC_CREDIT_FOR_ALL,
};

// Starts as all zeros but for the first five members.
struct lc_timer {
  struct lc_replayer *replayer;
  const struct lc_armed_intervals *intervals;
  double seconds_per_sample;
  bool is_thorough;
  struct lc_drivers drivers;

  double earned, spent;
  enum lc_credit credit;
  double tick_seconds; // what a sample costs its thread
  bool knows_tick;
  double fault_seconds;               // what a page fault costs; 0 until that is needed
  const struct lc_perf_events *batch; // while it lasts
  uint64_t idle_from; // until then the recorder, or a burst, may have slowed the program
  struct lc_map threads;
  struct lc_burst burst;
  struct lc_stratum *bursts_for; // the stratum that pays for the burst, or NULL
  uint32_t burst_tid;
  LC_ARRAY(struct lc_stratum *) burst_strata; // that have asked for bursts
};

// Call these three for each batch of samples. `earned` is the CPU time that it may have spent.
void lc_timer_begin(struct lc_timer *timer, const struct lc_perf_events *batch, double earned,
                    enum lc_credit credit);
// `stratum` is NULL in code that is not replayed. The sample must last until the batch ends.
void lc_timer_see(struct lc_timer *timer, struct lc_stratum *stratum,
                  const struct lc_perf_event *sample);
void lc_timer_end(struct lc_timer *timer, bool may_start_burst);

void lc_timer_deinit(struct lc_timer *timer);
