// What one side runs for one entry to a nest: traces, each with its timing and how often it runs.
#pragma once

#include "diff/nest.h"
#include "diff/reading.h"

struct lc_part {
  const struct lc_member *member;
  const struct lc_reading *reading;
  const struct lc_copy *copy; // NULL for code in no loop
  size_t path;                // of the copy
  const struct lc_trace *trace;
  const struct lc_timing *timing;
  double runs;
  double factor;                // its member's iterations in one run
  const struct lc_copy *serves; // the version whose peel, tail or remainder it is, or NULL
};

struct lc_workload {
  LC_ARRAY(struct lc_part) parts;
  double cycles;        // NaN if unknown
  double steady_cycles; // if every iteration ran in a main or fallback loop, with no guards
  double *member_cycles;
  // Shares of the lead's iterations, or of its host's.
  double left_over, in_fallbacks;
};

// `trip_count` replaces the lead's, unless it is 0.
struct lc_workload lc_workload_of(struct lc_reader *reader, const struct lc_nest *nest,
                                  enum lc_side side, uint64_t trip_count);

// How often a member is entered for one entry to its nest.
double lc_member_entries(const struct lc_member *member, enum lc_side side);
// Whether some other member's code has this one's instructions, where it has no binary loop.
bool lc_member_is_hosted(const struct lc_member *member, enum lc_side side);
// The instance behind a member, or NULL if no code is known of it.
const struct lc_instance *lc_member_instance(struct lc_reader *reader,
                                             const struct lc_member *member, enum lc_side side,
                                             struct lc_reading **reading);

static inline double lc_part_cycles(const struct lc_part *part) {
  return part->runs * part->timing->cycles;
}
