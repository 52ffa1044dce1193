// Adds up replays. A function's time is split into strata, one for each outermost loop and one for
// the rest; a replay stands for its stratum's samples since the previous one.
#pragma once

#include "run/replay/replay.h"

struct lc_stratum {
  uint64_t waiting; // samples that no replay stands for yet
  uint32_t replays;
  double replayed; // samples that one does
  struct lc_passages passages;
  double pace_sum, paced; // weighed by samples, and those samples
  uint32_t failed_paces;  // in a row
  bool has_whole_call;    // some replay followed a call of its function from start to end

  uint32_t stopwatches;
  struct lc_passages laps;
  struct lc_lap lap_sums;
  uint32_t timed_laps;
};

// All zeros but `arena` is empty.
struct lc_logbook {
  struct lc_arena *arena;
  double shortest_lap; // in seconds: shorter ones drown in the cost of their breakpoints
  LC_ARRAY(struct lc_routine *) routines;
};

struct lc_stratum *lc_logbook_stratum(struct lc_logbook *logbook, struct lc_routine *routine,
                                      uint32_t block);
// `pace` may be NaN.
void lc_logbook_add(struct lc_logbook *logbook, const struct lc_routine *routine,
                    struct lc_stratum *stratum, struct lc_passages passages, double pace);
void lc_logbook_add_lap(struct lc_logbook *logbook, struct lc_stratum *stratum,
                        const struct lc_lap *lap);
void lc_logbook_add_branch(struct lc_logbook *logbook, struct lc_mapped_file *file,
                           struct lc_branch branch);
// Adds passages to the modules of a recording that has its samples.
void lc_logbook_close(const struct lc_logbook *logbook, struct lc_recording *recording);
