// What a loop ran between two samples of a thread.
#pragma once

#include "base/array.h"

#include <stdbool.h>

// Instructions per second that no core reaches.
#define LC_MAX_INSN_RATE 25e9

// It holds only if both samples are in one entry to the loop; speed.c decides whether they are.
struct lc_speed {
  enum lc_speed_outcome {
    LC_HAS_ADVANCED,
    LC_HAS_RESTARTED, // the second sample is surely in another entry
    LC_HAS_LEFT,      // or not in the loop
  } outcome;
  double iterations;
  double gap;      // in seconds, as the clock went
  double left;     // iterations, at the first sample; infinite if that is not known
  bool is_open;    // the loop may end before those have run
  double seconds;  // that the thread ran in the loop and in its callees
  double doubt;    // the share that `seconds` may be off by
  bool has_faults; // a guess at the time of page faults was taken off
  double from, to; // by the count of the loop's samples
  size_t census;   // 1 + the index of one that was taken with it, or 0
};

struct lc_speeds {
  LC_ARRAY_FIELDS(struct lc_speed);
};

// Those whose two samples are taken to be in one entry, in their order. `max_rate` is the
// iterations per second that no core reaches.
struct lc_speeds lc_speeds_trusted(const struct lc_speeds *speeds, double max_rate,
                                   struct lc_arena *arena);
