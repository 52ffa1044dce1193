// Decides which samples to take speeds from, within a share of the program's CPU time.
#pragma once

#include "base/map.h"
#include "sampler/replay/armed_time.h"
#include "sampler/replay/burst.h"
#include "sampler/replay/gap.h"
#include "sampler/replay/state.h"

enum lc_timer_work { LC_POSITIONS, LC_BURSTS, LC_CENSUSES, LC_TIMER_WORKS };

// Starts as all zeros but for the first five members.
struct lc_timer {
  struct lc_replayer *replayer;
  const struct lc_armed_intervals *intervals;
  struct lc_kernel_costs *costs;
  double seconds_per_sample; // with what the sample itself takes
  bool is_thorough;

  double seconds;                     // the program's CPU time that it has earned by
  double spent[LC_TIMER_WORKS];       // the recorder's
  const struct lc_perf_events *batch; // while it lasts
  bool may_replay;    // during it; if not, only loops that have few speeds get positions
  uint64_t idle_from; // until then the recorder, or a burst, may have slowed the program
  struct lc_map threads;
  struct lc_burst burst;
  uint32_t bursts;
  uint32_t burst_tid; // the thread that the next is for, or 0
};

// Call these three for each batch of samples. `seconds` is as above.
void lc_timer_begin(struct lc_timer *timer, const struct lc_perf_events *batch, double seconds,
                    bool may_replay);
// `is_replayed` if it is in code that replays may start in. It must last until the batch ends.
void lc_timer_see(struct lc_timer *timer, const struct lc_perf_event *sample, bool is_replayed);
void lc_timer_end(struct lc_timer *timer, bool may_start_burst);

void lc_timer_deinit(struct lc_timer *timer);
