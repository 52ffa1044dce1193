// A cycle is the time of a dependent addition, taken right after each probe, since the clock rate
// depends on what runs. Disturbances only add time, so each time is the least of many short ones,
// spread over the whole run. Odd and even rounds keep their own, and must agree.
#include "calibrate/probe_timer.h"

#include "process/job.h"

#include <math.h>

// Long beside reading the clock, and short beside the time between interrupts.
static const double RUN_SECONDS = 8e-6;
static const double MAX_DISAGREEMENT = 0.04;
// The first run of a visit warms up the caches, the predictors and the vector units.
enum { RUNS_PER_VISIT = 3, MIN_ROUNDS = 4 };

struct lane {
  long turns;
  double probe_seconds[2], cycle_seconds[2];
};

// Of one operation.
static double min_seconds(const struct lc_probe_reading *reading, long turns, char *memory) {
  double least = INFINITY;
  for (int run = 0; run < RUNS_PER_VISIT; run++) {
    double start = lc_seconds_now();
    reading->probe->code(turns, memory, reading->argument);
    least = fmin(least, lc_seconds_now() - start);
  }
  return least / (double)turns / reading->probe->operations;
}

static long turns_for(const struct lc_probe_reading *reading, char *memory) {
  enum { TRIAL_OPERATIONS = 256 };
  unsigned operations = reading->probe->operations;
  double seconds = min_seconds(reading, TRIAL_OPERATIONS / operations + 1, memory);
  return (long)ceil(RUN_SECONDS / fmax(seconds * operations, 1e-10));
}

static double steady_cycles(const struct lane *lane) {
  double even = lane->probe_seconds[0] / lane->cycle_seconds[0];
  double odd = lane->probe_seconds[1] / lane->cycle_seconds[1];
  return fabs(even / odd - 1) <= MAX_DISAGREEMENT ? (even + odd) / 2 : NAN;
}

void lc_probe_readings_take(struct lc_probe_readings *readings, double seconds,
                            lc_probe_timer_progress *progress, void *context) {
  LC_SCRATCH(scratch);
  char *memory = lc_probe_memory(&scratch);
  const struct lc_probe_reading clock = {.probe = lc_probe_named("clock")};
  long clock_turns = turns_for(&clock, memory);
  struct lane *lanes = LC_NEW(&scratch, struct lane, readings->count);
  for (size_t at = 0; at < readings->count; at++)
    lanes[at] = (struct lane){turns_for(&readings->items[at], memory), {NAN, NAN}, {NAN, NAN}};

  double start = lc_seconds_now();
  for (unsigned round = 0; round < MIN_ROUNDS || lc_seconds_now() - start < seconds; round++) {
    for (size_t at = 0; at < readings->count; at++) {
      double *probe = &lanes[at].probe_seconds[round % 2];
      double *cycle = &lanes[at].cycle_seconds[round % 2];
      *probe = fmin(*probe, min_seconds(&readings->items[at], lanes[at].turns, memory));
      *cycle = fmin(*cycle, min_seconds(&clock, clock_turns, memory));
    }
    progress(fmin((lc_seconds_now() - start) / seconds, 1), context);
  }
  for (size_t at = 0; at < readings->count; at++)
    readings->items[at].cycles = steady_cycles(&lanes[at]);
}
