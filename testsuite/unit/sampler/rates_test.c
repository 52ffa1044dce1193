#include "unit.h"

#include "sampler/replay/gap.h"
#include "sampler/replay/rates.h"
#include "sampler/replay/ratio.h"

#include <math.h>
#include <stdlib.h>

enum { TRIALS = 200 };
static const double true_rate = 1e8, max_rate = 1e9;

struct run {
  double entry_seconds;
  int pairs;
  double shortest_gap, longest_gap;
};

// In a loop that is entered again as soon as it ends.
static struct lc_speeds pairs_in(struct run run, unsigned short seed[3], struct lc_arena *arena) {
  struct lc_speeds speeds = {0};
  for (int pair = 0; pair < run.pairs; pair++) {
    double gap = run.shortest_gap + (run.longest_gap - run.shortest_gap) * erand48(seed);
    double start = run.entry_seconds * erand48(seed);
    double end = fmod(start + gap * (0.9 + 0.2 * erand48(seed)), run.entry_seconds);
    LC_PUSH(arena, &speeds,
            {end > start ? LC_HAS_ADVANCED : LC_HAS_RESTARTED, round(true_rate * (end - start)),
             gap, .left = round(true_rate * (run.entry_seconds - start))});
  }
  return speeds;
}

struct outcome {
  unsigned right, wrong;
};

static struct outcome trials_of(struct run run, int trials) {
  struct outcome outcome = {0};
  unsigned short seed[] = {1, 2, 3};
  for (int trial = 0; trial < trials; trial++) {
    LC_SCRATCH(scratch);
    struct lc_speeds speeds = pairs_in(run, seed, &scratch);
    struct lc_speeds trusted = lc_speeds_trusted(&speeds, max_rate, &scratch);
    double mean = 0;
    LC_EACH (speed, trusted)
      mean += speed->iterations / speed->gap / (double)trusted.count;
    outcome.right += fabs(mean / true_rate - 1) <= 0.1;
    outcome.wrong += fabs(mean / true_rate - 1) > 0.1 && trusted.count;
  }
  return outcome;
}

static void trusts_pairs_within_an_entry(void **state) {
  (void)state;
  assert_in_range(trials_of((struct run){1e-3, 24, 50e-6, 900e-6}, TRIALS).right, TRIALS * 9 / 10,
                  TRIALS);
  assert_int_equal(trials_of((struct run){0.1, 2, 50e-6, 900e-6}, TRIALS).right, TRIALS);
}

static void distrusts_pairs_across_entries(void **state) {
  (void)state;
  static const double entry_seconds[] = {1e-6, 20e-6, 60e-6, 200e-6};
  for (size_t at = 0; at < LC_COUNT_OF(entry_seconds); at++)
    assert_in_range(trials_of((struct run){entry_seconds[at], 24, 50e-6, 900e-6}, TRIALS).wrong, 0,
                    TRIALS / 50);
}

// Now and then two samples fall at nearly the same place of different entries.
static void distrusts_a_few_spans_across_entries(void **state) {
  (void)state;
  for (int spans = 1; spans <= 5; spans++)
    assert_in_range(trials_of((struct run){3e-3, spans, 0.01, 0.2}, 10 * TRIALS).wrong, 0, 5);
  LC_SCRATCH(scratch);
  struct lc_speeds speeds = {0};
  LC_PUSH(&scratch, &speeds, {LC_HAS_ADVANCED, 400, 0.05, .left = 400000});
  assert_int_equal(lc_speeds_trusted(&speeds, max_rate, &scratch).count, 0);
}

// Of a loop whose end is not known, and whose rates differ widely.
static size_t trusted_of(size_t rises, size_t falls, double gap_step) {
  LC_SCRATCH(scratch);
  struct lc_speeds speeds = {0};
  for (size_t at = 0; at < rises + falls; at++)
    LC_PUSH(&scratch, &speeds,
            {at < rises ? LC_HAS_ADVANCED : LC_HAS_RESTARTED, 1 << at % 7,
             1e-4 + gap_step * (double)at, INFINITY, .is_open = true});
  return lc_speeds_trusted(&speeds, max_rate, &scratch).count;
}

static void trusts_a_counter_that_keeps_rising(void **state) {
  (void)state;
  assert_int_equal(trusted_of(4, 0, 1e-4), 0);
  assert_int_equal(trusted_of(8, 0, 1e-4), 8);
  assert_int_equal(trusted_of(8, 0, 0), 0);
  assert_int_equal(trusted_of(12, 2, 1e-4), 0);
  assert_int_equal(trusted_of(20, 2, 1e-4), 20);
}

static void counts_iterations_by_counters(void **state) {
  (void)state;
  // The second counter is an index into a ring, and has wrapped.
  struct lc_loop_position earlier = {INFINITY, .counters = {{{3, 4000, 800}, {5, 60, 1}}, 2}};
  struct lc_loop_position later = {INFINITY, .counters = {{{3, 36000, 800}, {5, 36, 1}}, 2}};
  assert_int_equal((int)lc_iterations_between(&earlier, &later), 40);
  assert_true(isnan(lc_iterations_between(&earlier, &(struct lc_loop_position){.left = INFINITY})));
  earlier.left = 100;
  later.left = 60;
  assert_int_equal((int)lc_iterations_between(&earlier, &later), 40);
  later.left = 20; // its bound is another
  assert_true(isnan(lc_iterations_between(&earlier, &later)));
}

enum { SAMPLES = 2000, STEP = 100 };

// Of a loop that changes its pace halfway. Its spans end there, and its pairs at `last_pair`.
static struct lc_inexact rate_at(double first_rate, double second_rate, int last_pair) {
  LC_SCRATCH(scratch);
  struct lc_timed_loop loop = {.samples = SAMPLES, .length = 100};
  for (int at = 0; at < SAMPLES; at += STEP) {
    bool is_first = 2 * at < SAMPLES;
    double rate = is_first ? first_rate : second_rate, middle = at + STEP / 2.0;
    if (at < last_pair)
      LC_PUSH(&scratch, &loop.pairs.speeds,
              {LC_HAS_ADVANCED, 1.1e-3 * rate, 1e-3, 1e9, .seconds = 1e-3, .from = middle,
               .to = middle});
    if (is_first)
      LC_PUSH(
          &scratch, &loop.spans.speeds,
          {LC_HAS_ADVANCED, 0.05 * rate, 0.05, 1e9, .seconds = 0.05, .from = at, .to = at + STEP});
  }
  return lc_timed_loop_rate(&loop);
}

// The pairs are 10% too high. The first after the spans stands for half of the way to those.
static void takes_pairs_where_no_span_is(void **state) {
  (void)state;
  assert_int_equal(lround(rate_at(1e6, 1e6, SAMPLES / 2).value), 1000000);
  assert_int_equal(lround(rate_at(1e6, 1e6, SAMPLES).value), 1048750);
  assert_int_equal(lround(rate_at(1e6, 2e6, SAMPLES).value), 1585000);
}

// The loop becomes 40 times as fast, and an entry of a million iterations then ends within a span.
static void drops_spans_that_pairs_outrun(void **state) {
  (void)state;
  LC_SCRATCH(scratch);
  struct lc_timed_loop loop = {.samples = SAMPLES, .length = 100};
  for (int at = 0; at < SAMPLES; at += STEP) {
    double rate = 2 * at < SAMPLES ? 1e6 : 40e6, middle = at + STEP / 2.0;
    LC_PUSH(
        &scratch, &loop.pairs.speeds,
        {LC_HAS_ADVANCED, 1e-3 * rate, 1e-3, 1e6, .seconds = 1e-3, .from = middle, .to = middle});
    LC_PUSH(&scratch, &loop.spans.speeds,
            {LC_HAS_ADVANCED, 5e4, 0.05, 1e6, .seconds = 0.05, .from = at, .to = at + STEP});
  }
  assert_in_range(lround(lc_timed_loop_rate(&loop).value), 20000000, 22000000);
}

// At a million iterations a second, each of so many instructions.
static double rate_with_census(double length) {
  LC_SCRATCH(scratch);
  struct lc_timed_loop loop = {.samples = SAMPLES, .length = 100, .confirmed_censuses = 1};
  LC_PUSH(&scratch, &loop.censuses, {.length = length});
  for (int at = 0; at < SAMPLES; at += STEP)
    LC_PUSH(&scratch, &loop.spans.speeds,
            {LC_HAS_ADVANCED, 5e4, 0.05, 1e9, .seconds = 0.05, .from = at, .to = at + STEP});
  return lc_timed_loop_rate(&loop).value;
}

static void refuses_a_rate_that_no_core_reaches(void **state) {
  (void)state;
  assert_int_equal(lround(rate_with_census(2e4)), 1000000);
  assert_int_equal(lround(rate_with_census(2e7)), 0);
}

static void distrusts_speeds_beside_a_restart(void **state) {
  (void)state;
  LC_SCRATCH(scratch);
  struct lc_speeds speeds = {0};
  for (int at = 0; at < 12; at++)
    LC_PUSH(&scratch, &speeds,
            {at == 9 ? LC_HAS_RESTARTED : LC_HAS_ADVANCED, 1e3, 1e-3, .left = 1e5});
  assert_int_equal(lc_speeds_trusted(&speeds, max_rate, &scratch).count, 9);
}

static void takes_a_sample_out_of_its_period(void **state) {
  (void)state;
  struct lc_kernel_costs costs = {true, .tick_seconds = 22e-6};
  assert_int_equal(lround(1e6 * lc_seconds_less_tick(&costs, 500e-6)), 470);
  assert_int_equal(lround(1e6 * lc_seconds_less_tick(&costs, 20e-6)), 10);
}

static void doubts_the_time_after_the_last_speed(void **state) {
  (void)state;
  assert_true(rate_at(1e6, 1e6, SAMPLES).error < 0.05);
  assert_true(rate_at(1e6, 1e6, SAMPLES / 2).error > 0.1);
}

// Of 11 iterations the last takes half of the time, so the speeds show nearly twice the true rate.
static void doubts_a_long_last_iteration(void **state) {
  (void)state;
  LC_SCRATCH(scratch);
  struct lc_timed_loop loop = {
      .samples = SAMPLES, .length = 100, .positions = 40, .last_positions = 20};
  for (int at = STEP / 2; at < SAMPLES; at += STEP) {
    double gap = (1 + at % 3) * 2e-4;
    LC_PUSH(&scratch, &loop.pairs.speeds,
            {LC_HAS_ADVANCED, 1e4 * gap, gap, 10, .seconds = gap, .from = at, .to = at});
  }
  struct lc_inexact rate = lc_timed_loop_rate(&loop);
  assert_int_equal(lround(rate.value), 10000);
  assert_true(rate.value / exp(rate.error) < 11 / 2e-3);
}

// The microseconds of a gap of 500, with one record of 32 faults so long before its end.
static double gap_with_faults(uint64_t before, bool is_held_up) {
  struct lc_kernel_costs costs = {true, 1e-5, 1e-6};
  struct lc_perf_event faults = {LC_RECORD_PAGE_FAULTS, .time = 100500000 - before};
  struct lc_perf_event earlier = {.time = 100000000}, later = {.time = 100500000};
  struct lc_perf_events batch = {&faults, 1, 1};
  return 1e6 * lc_gap_between(&costs, &batch, &earlier, &later, 1e-5, is_held_up).seconds;
}

static void takes_page_faults_out_of_a_gap(void **state) {
  (void)state;
  assert_int_equal(lround(gap_with_faults(100000, false)), 500 - 10 - 32);
  assert_int_equal(lround(gap_with_faults(4000000, false)), 500 - 10);
  assert_true(isnan(gap_with_faults(4000000, true)));
  assert_int_equal(lround(gap_with_faults(50000000, true)), 500 - 10);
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
                                     cmocka_unit_test(takes_pairs_where_no_span_is),
                                     cmocka_unit_test(drops_spans_that_pairs_outrun),
                                     cmocka_unit_test(refuses_a_rate_that_no_core_reaches),
                                     cmocka_unit_test(distrusts_speeds_beside_a_restart),
                                     cmocka_unit_test(takes_a_sample_out_of_its_period),
                                     cmocka_unit_test(doubts_the_time_after_the_last_speed),
                                     cmocka_unit_test(distrusts_a_few_spans_across_entries),
                                     cmocka_unit_test(doubts_a_long_last_iteration),
                                     cmocka_unit_test(takes_page_faults_out_of_a_gap),
                                     cmocka_unit_test(holds_the_truth_19_times_in_20)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
