// Adds up replays. A function's time is split into strata, one for each outermost loop and one for
// the rest; a replay stands for its stratum's samples since the previous one.
#pragma once

#include "sampler/replay/replay.h"

// What replays found. Its arrays only grow, so a copy of it is a snapshot.
struct lc_harvest {
  struct lc_passages passages;
  double samples;      // that they stand for
  bool has_whole_call; // some replay followed a call of the function from start to end

  LC_ARRAY(struct lc_speed) speeds;

  struct lc_passages lap_passages;
  double lap_length; // of them all
};

struct lc_stratum {
  uint64_t waiting; // samples that no replay stands for yet
  uint32_t replays, watches;
  uint32_t failed_paces;     // in a row
  double log_reach, reaches; // the sum over the replays that had one, and their count

  // A replay reads memory some time after its sample. If the program had left the stratum for good
  // by then, the data may be that of its next phase; so a later sample has to confirm it.
  struct lc_harvest harvest, confirmed;
  uint64_t harvested_at;
};

// All zeros but `arena` is empty.
struct lc_logbook {
  struct lc_arena *arena;
  LC_ARRAY(struct lc_routine *) routines;
};

// Counts a sample in a block, and returns its stratum.
struct lc_stratum *lc_logbook_add_sample(struct lc_logbook *logbook, struct lc_routine *routine,
                                         uint32_t block, uint64_t time);
// For the next replay.
double lc_stratum_window(const struct lc_stratum *stratum);
void lc_logbook_add(struct lc_logbook *logbook, const struct lc_routine *routine,
                    struct lc_stratum *stratum, struct lc_sighting sighting, struct lc_speed speed);
void lc_logbook_add_lap(struct lc_logbook *logbook, struct lc_stratum *stratum, struct lc_lap lap);
void lc_logbook_add_branch(struct lc_logbook *logbook, struct lc_mapped_file *file,
                           struct lc_branch branch);
// Adds passages and paces to the modules of a recording that has its samples.
void lc_logbook_close(const struct lc_logbook *logbook, struct lc_recording *recording);
