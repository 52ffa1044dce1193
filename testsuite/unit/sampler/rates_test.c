#include "unit.h"

#include "sampler/replay/rates.h"
#include "sampler/replay/ratio.h"

#include <math.h>
#include <stdlib.h>

enum { TRIALS = 200, PAIRS = 24 };
static const double true_rate = 3e9;

// Pairs that are 50 to 900 microseconds apart, in a loop that is entered again as soon as it ends.
static struct lc_speeds pairs_in(double entry_seconds, unsigned short seed[3],
                                 struct lc_arena *arena) {
  struct lc_speeds speeds = {0};
  for (int pair = 0; pair < PAIRS; pair++) {
    double gap = 50e-6 + 850e-6 * erand48(seed), start = entry_seconds * erand48(seed);
    double end = fmod(start + gap * (0.9 + 0.2 * erand48(seed)), entry_seconds);
    LC_PUSH(arena, &speeds,
            {.has_advanced = end > start,
             .insn_rate = true_rate * (end - start) / gap,
             .limit = true_rate * (entry_seconds - start) / gap});
  }
  return speeds;
}

struct outcome {
  unsigned right, wrong;
};

static struct outcome trials_in(double entry_seconds) {
  struct outcome outcome = {0};
  unsigned short seed[] = {1, 2, 3};
  for (int trial = 0; trial < TRIALS; trial++) {
    LC_SCRATCH(scratch);
    struct lc_speeds speeds = pairs_in(entry_seconds, seed, &scratch);
    struct lc_speeds trusted = lc_speeds_trusted(&speeds, &scratch);
    double mean = 0;
    LC_EACH (speed, trusted)
      mean += speed->insn_rate / (double)trusted.count;
    outcome.right += fabs(mean / true_rate - 1) <= 0.1;
    outcome.wrong += fabs(mean / true_rate - 1) > 0.1 && trusted.count;
  }
  return outcome;
}

static void trusts_pairs_within_an_entry(void **state) {
  (void)state;
  assert_in_range(trials_in(1e-3).right, TRIALS * 9 / 10, TRIALS);
  assert_int_equal(trials_in(0.1).right, TRIALS);
}

static void distrusts_pairs_across_entries(void **state) {
  (void)state;
  static const double entry_seconds[] = {1e-6, 20e-6, 60e-6, 200e-6};
  for (size_t at = 0; at < LC_COUNT_OF(entry_seconds); at++)
    assert_in_range(trials_in(entry_seconds[at]).wrong, 0, TRIALS / 20);
}

// A rate that is not positive stands for a counter that fell.
static size_t trusted_of(const double *rates, size_t count) {
  LC_SCRATCH(scratch);
  struct lc_speeds speeds = {0};
  for (size_t at = 0; at < count; at++)
    LC_PUSH(&scratch, &speeds,
            {.has_advanced = rates[at] > 0, .insn_rate = rates[at], .limit = INFINITY});
  return lc_speeds_trusted(&speeds, &scratch).count;
}

static void trusts_a_counter_that_keeps_rising(void **state) {
  (void)state;
  assert_int_equal(trusted_of((double[]){3}, 1), 0);
  assert_int_equal(trusted_of((double[]){3, 3.2}, 2), 2);
  assert_int_equal(trusted_of((double[]){3, 1}, 2), 0);
  assert_int_equal(trusted_of((double[]){3, 1, 2, 4}, 4), 4);
  assert_int_equal(trusted_of((double[]){3, 1, -2, 2, 4}, 5), 0);
}

static void counts_iterations_by_counters(void **state) {
  (void)state;
  // The second counter is an index into a ring, and has wrapped.
  struct lc_loop_progress earlier = {.counters = {{{3, 4000, 800}, {5, 60, 1}}, 2}};
  struct lc_loop_progress later = {.counters = {{{3, 36000, 800}, {5, 36, 1}}, 2}};
  assert_int_equal((int)lc_iterations_between(&earlier, &later), 40);
  assert_true(isnan(lc_iterations_between(&earlier, &(struct lc_loop_progress){0})));
}

// Of a loop that runs for a second, and changes its pace halfway. Only its pairs go on after that.
static double iterations_at(double first_rate, double second_rate) {
  enum { SAMPLES = 2000, STEP = 100 };
  LC_SCRATCH(scratch);
  struct lc_cfg cfg = {0};
  struct lc_loop loop = {.parent = LC_NO_INDEX};
  struct lc_samples samples = {0};
  LC_PUSH(&scratch, &loop.blocks, 0);
  LC_PUSH(&scratch, &cfg.loops, loop);
  LC_PUSH(&scratch, &cfg.blocks, {.range = {16, 32}});
  LC_PUSH(&scratch, &samples, {16, SAMPLES, 1});
  struct lc_timed_loops timed = {.count = 1};
  struct lc_nest_timing nest = {&cfg, &timed, .samples = &samples,
                                .seconds_per_sample = 1.0 / SAMPLES, .sample_count = SAMPLES};
  for (int at = STEP / 2; at < SAMPLES; at += STEP) {
    bool is_first = 2 * at < SAMPLES;
    double rate = is_first ? first_rate : second_rate;
    LC_PUSH(&scratch, &nest.pairs,
            {.seconds = 1e-3, .doubt = 0.1, .iterations = {1.05e-3 * rate}, .taken_at = at});
    if (is_first)
      LC_PUSH(&scratch, &nest.spans,
              {.seconds = 0.05, .iterations = {0.05 * rate}, .taken_at = at});
  }
  return lc_nest_rate(&nest, 0).iterations;
}

static void takes_pairs_once_a_loop_outruns_its_spans(void **state) {
  (void)state;
  assert_int_equal(lround(iterations_at(1e6, 1e6)), 1000000);
  assert_int_equal(lround(iterations_at(1e6, 99e6)), 52500000); // the pairs are 5% too high
}

static void holds_the_truth_19_times_in_20(void **state) {
  (void)state;
  unsigned short seed[] = {4, 5, 6};
  unsigned held = 0;
  for (int trial = 0; trial < 5 * TRIALS; trial++) {
    struct lc_ratio ratio = {0};
    for (int at = 0; at < 12; at++) {
      double x = 1 + erand48(seed);
      lc_ratio_add(&ratio, x * (7 + 6 * erand48(seed)), x);
    }
    held += fabs(log(ratio.y / ratio.x / 10)) <= lc_ratio_error(&ratio, 0);
  }
  assert_in_range(held, 920, 975);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(trusts_pairs_within_an_entry),
                                     cmocka_unit_test(distrusts_pairs_across_entries),
                                     cmocka_unit_test(trusts_a_counter_that_keeps_rising),
                                     cmocka_unit_test(counts_iterations_by_counters),
                                     cmocka_unit_test(takes_pairs_once_a_loop_outruns_its_spans),
                                     cmocka_unit_test(holds_the_truth_19_times_in_20)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
