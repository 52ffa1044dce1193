// How far a loop had come at a sample.
#pragma once

#include "sampler/replay/state.h"

enum { LC_MAX_COUNTERS = 8 };

struct lc_loop_position {
  double left;   // iterations until a counted exit, the sampled one included; or infinite
  bool is_open;  // it has an exit that is not counted, or none that is
  double length; // an iteration has about so many instructions outside its inner loops and calls
  struct lc_counters {
    struct lc_induction_value {
      uint64_t place; // a register's number, or an address
      uint64_t value;
      int64_t step;
    } items[LC_MAX_COUNTERS];
    size_t count;
  } counters;
};

// False if the loop has neither a counted exit nor a counter.
bool lc_loop_position_at(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                         const struct lc_activation *call, struct lc_loop_ref loop,
                         struct lc_loop_position *position);

// The iterations from `a` to `b`; NaN if these cannot be in one entry to the loop.
double lc_iterations_between(const struct lc_loop_position *a, const struct lc_loop_position *b);
