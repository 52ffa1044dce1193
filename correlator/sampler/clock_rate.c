// A core's rate changes with its load and with that of its neighbours. The recorder's own core is
// mostly idle, and after the run all are. So readings are taken during the run, on a core that the
// program is using: about 20 in ten seconds, and 50 in an hour.
#include "sampler/clock_rate.h"

#include "sampler/core_timing.h"

#include <math.h>

enum { TRIALS = 20, ADDITION_HUNDREDS = 400, MIN_SAMPLES_PER_READING = 16 };

struct reading {
  struct lc_clock_rate *rate;
  struct lc_arena *arena;
};

static void take_reading(void *context) {
  const struct reading *reading = context;
  double shortest = INFINITY, total = 0, cycles = 100 * ADDITION_HUNDREDS;
  for (int trial = 0; trial < TRIALS; trial++) {
    double seconds = lc_time_additions(ADDITION_HUNDREDS);
    shortest = fmin(shortest, seconds);
    total += seconds;
  }
  LC_PUSH(reading->arena, &reading->rate->peak, cycles / shortest);
  LC_PUSH(reading->arena, &reading->rate->sustained, TRIALS * cycles / total);
}

void lc_clock_rate_follow(struct lc_clock_rate *rate, const struct lc_perf_events *events,
                          struct lc_arena *arena) {
  uint32_t cpu = 0; // counted from 1
  LC_EACH (event, *events)
    if (event->type == PERF_RECORD_SAMPLE) {
      rate->samples++;
      cpu = event->cpu;
    }
  if (!cpu || rate->samples < rate->next_reading + MIN_SAMPLES_PER_READING)
    return;
  rate->next_reading = rate->samples + rate->samples / 4;
  lc_run_on_cpu(cpu - 1, take_reading, &(struct reading){rate, arena});
}

static int compare_readings(const void *left, const void *right) {
  return LC_COMPARE(*(const double *)left, *(const double *)right);
}

// An interruption can slow a chain, but nothing can speed it up.
static double upper_quartile(struct lc_clock_readings *readings) {
  LC_SORT(*readings, compare_readings);
  return readings->items[readings->count * 3 / 4];
}

// While another hardware thread runs on the core, even a chain gets only a part of the cycles. The
// program loses its part too, or nothing if it was waiting anyway, and no sample tells which. So
// the rate is put between the peak and the sustained one, with an error that reaches both.
void lc_clock_rate_finish(struct lc_clock_rate *rate, struct lc_profile_machine *machine,
                          struct lc_arena *arena) {
  take_reading(&(struct reading){rate, arena});
  double peak = upper_quartile(&rate->peak), sustained = upper_quartile(&rate->sustained);
  machine->hertz = sqrt(peak * sustained);
  machine->hertz_error = fabs(log(peak / sustained)) / 2;
}
