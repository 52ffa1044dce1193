// Made-up times, with the kinds of noise that a shared machine has.
#include "experiment/timing/estimate.h"
#include "unit.h"

#include "base/array.h"

#include <math.h>

enum { MIN_ROUNDS = 6, MAX_ROUNDS = 40, TIMINGS = 1000 };

static const struct lc_timing_design usual;

static double chance(uint64_t *state) {
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return (double)(*state >> 11) / 0x1p53;
}

// A neighbour comes and goes, and costs up to 80% while it is there.
static double disturbed(double seconds, bool *is_busy, uint64_t *state) {
  if (chance(state) < 0.3)
    *is_busy = !*is_busy;
  return seconds * (1 + 0.03 * chance(state) + (*is_busy ? 0.8 * chance(state) : 0));
}

// In how many timings, each stopped as soon as it is settled, the second build is called slower.
static unsigned alarms_at(double true_ratio) {
  uint64_t state = 1;
  unsigned alarms = 0;
  for (unsigned timing = 0; timing < TIMINGS; timing++) {
    double first[MAX_ROUNDS], second[MAX_ROUNDS];
    bool is_busy = timing % 2;
    struct lc_estimate estimate;
    for (size_t rounds = 1; rounds <= MAX_ROUNDS; rounds++) {
      first[rounds - 1] = disturbed(1, &is_busy, &state);
      second[rounds - 1] = disturbed(true_ratio, &is_busy, &state);
      estimate = lc_estimate_ratio(first, second, rounds, usual);
      if (rounds >= MIN_ROUNDS && lc_estimate_is_settled(&estimate))
        break;
    }
    alarms += lc_estimate_verdict(&estimate) == LC_VERDICT_SLOWER;
  }
  return alarms;
}

static void noise_is_no_regression(void **state) {
  (void)state;
  assert_in_range(alarms_at(1), 0, TIMINGS / 200);
}

static void a_regression_shows_through_noise(void **state) {
  (void)state;
  assert_in_range(alarms_at(1.25), TIMINGS * 98 / 100, TIMINGS);
}

static void one_bad_round_is_set_aside(void **state) {
  (void)state;
  const double first[] = {1, 1, 1, 1, 1, 1}, second[] = {2, 2, 9, 2, 2, 2};
  struct lc_estimate estimate = lc_estimate_ratio(first, second, LC_COUNT_OF(first), usual);
  assert_float_equal(estimate.low, 2, 1e-6);
  assert_float_equal(estimate.high, 2, 1e-6);
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_SLOWER);
}

// The logarithms are 1, 2 and 3: their standard error is 1 / sqrt(3), with two degrees of freedom.
static void the_interval_is_students(void **state) {
  (void)state;
  const double first[] = {1, 1, 1}, second[] = {exp(1), exp(2), exp(3)};
  struct lc_estimate estimate = lc_estimate_ratio(first, second, LC_COUNT_OF(first), usual);
  assert_float_equal(log(estimate.high), 2 + 9.925 / sqrt(3), 0.01);
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_UNKNOWN);
}

static void a_loss_only_under_load_is_unknown(void **state) {
  (void)state;
  const double first[] = {1, 1.5, 1.5, 1.5, 1.5, 1.5}, second[] = {1, 2, 2, 2, 2, 2};
  struct lc_estimate estimate = lc_estimate_ratio(first, second, LC_COUNT_OF(first), usual);
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_UNKNOWN);
}

static void a_gate_may_be_finer_than_a_verdict(void **state) {
  (void)state;
  const double first[] = {1, 1, 1, 1}, steady[] = {1.04, 1.04, 1.041, 1.039};
  const double shaky[] = {1.01, 1.07, 1.02, 1.06};
  struct lc_estimate estimate = lc_estimate_ratio(first, steady, LC_COUNT_OF(first), usual);
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_SAME);
  assert_true(lc_estimate_exceeds(&estimate, 1.02));
  assert_false(lc_estimate_exceeds(&estimate, 1.05));
  estimate = lc_estimate_ratio(first, shaky, LC_COUNT_OF(first), usual);
  assert_false(lc_estimate_exceeds(&estimate, 1.02));
}

// A loop is 30% slower at one offset, which is another in each build. Each layout of each build has
// a bias of its own, and each run has noise, with an outlier now and then.
static double laid_out(double seconds, size_t round, size_t bad_offset, const double *biases,
                       uint64_t *state) {
  double load = chance(state) < 0.05 ? 0.3 * chance(state) : 0.02 * chance(state);
  return seconds * (round % LC_OFFSETS == bad_offset ? 1.3 : 1) * biases[round % LC_LAYOUTS] *
         (1 + load);
}

struct counts {
  unsigned of[LC_VERDICT_SAME + 1];
};

static struct counts fine_verdicts_at(double true_ratio, double max_bias, double error_share) {
  enum { MOST = 20 * LC_LAYOUTS };
  const struct lc_timing_design design = {2, true, error_share};
  uint64_t state = 1;
  struct counts counts = {0};
  for (unsigned timing = 0; timing < TIMINGS; timing++) {
    double first[MOST], second[MOST], biases[2][LC_LAYOUTS];
    for (size_t layout = 0; layout < LC_LAYOUTS; layout++)
      for (size_t build = 0; build < 2; build++)
        biases[build][layout] = 1 + max_bias * chance(&state);
    struct lc_estimate estimate = {0};
    for (size_t round = 0; round < MOST; round++) {
      first[round] = laid_out(1, round, 0, biases[0], &state);
      second[round] = laid_out(true_ratio, round, 1, biases[1], &state);
      if ((round + 1) % LC_LAYOUTS)
        continue;
      estimate = lc_estimate_ratio(first, second, round + 1, design);
      if (lc_estimate_is_settled(&estimate))
        break;
    }
    counts.of[lc_estimate_verdict(&estimate)]++;
  }
  return counts;
}

static void a_change_of_the_threshold_is_found(void **state) {
  (void)state;
  assert_in_range(fine_verdicts_at(1.02, 0.01, 1).of[LC_VERDICT_SLOWER], TIMINGS * 95 / 100,
                  TIMINGS);
}

static void luck_in_placement_is_no_change(void **state) {
  (void)state;
  struct counts counts = fine_verdicts_at(1, 0.01, 1);
  assert_in_range(counts.of[LC_VERDICT_SAME], TIMINGS * 99 / 100, TIMINGS);
  assert_int_equal(counts.of[LC_VERDICT_SLOWER], 0);
}

// More runs do not average a layout's bias away, so they must not narrow the interval.
static void layouts_that_differ_leave_it_unknown(void **state) {
  (void)state;
  struct counts alone = fine_verdicts_at(1, 0.2, 1);
  assert_in_range(alone.of[LC_VERDICT_UNKNOWN], TIMINGS * 97 / 100, TIMINGS);
  assert_in_range(alone.of[LC_VERDICT_SLOWER], 0, TIMINGS / 100);
  assert_in_range(fine_verdicts_at(1, 0.2, 0.05).of[LC_VERDICT_SLOWER], 0, TIMINGS / 1000);
}

// At each offset the logarithms are 0.01 apart. That is a variance of 0.0001, with 8 degrees of
// freedom, for which the tables give 3.355 at 99% and 5.041 at 99.9%.
static void the_offsets_are_strata(void **state) {
  (void)state;
  double first[LC_LAYOUTS], second[LC_LAYOUTS];
  for (int layout = 0; layout < LC_LAYOUTS; layout++) {
    int place = layout / LC_OFFSETS - 1;
    first[layout] = layout % LC_OFFSETS == 0 ? 1.5 : 1;
    second[layout] = (layout % LC_OFFSETS == 1 ? 1.5 : 1) * exp(0.01 * place);
  }
  struct lc_timing_design design = {.varies_layout = true};
  struct lc_estimate estimate = lc_estimate_ratio(first, second, LC_LAYOUTS, design);
  assert_float_equal(estimate.ratio, 1, 1e-6);
  assert_float_equal(log(estimate.high), 3.355 * 0.01 / sqrt(12), 1e-5);
  assert_float_equal(lc_estimate_spread(&estimate, 1), 1.5, 1e-6);
  design.error_share = 0.1;
  estimate = lc_estimate_ratio(first, second, LC_LAYOUTS, design);
  assert_float_equal(log(estimate.high), 5.041 * 0.01 / sqrt(12), 1e-5);
}

static void the_limits_follow_the_threshold(void **state) {
  (void)state;
  struct lc_estimate estimate = {1.08, 1.07, 1.09, .fastest = 1.08, .design.threshold = 10};
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_SAME);
  estimate = (struct lc_estimate){1.01, 0.99, 1.03, .fastest = 1};
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_SAME);
  estimate.design.threshold = 2;
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_UNKNOWN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(noise_is_no_regression),
      cmocka_unit_test(a_regression_shows_through_noise),
      cmocka_unit_test(one_bad_round_is_set_aside),
      cmocka_unit_test(the_interval_is_students),
      cmocka_unit_test(a_loss_only_under_load_is_unknown),
      cmocka_unit_test(a_gate_may_be_finer_than_a_verdict),
      cmocka_unit_test(a_change_of_the_threshold_is_found),
      cmocka_unit_test(luck_in_placement_is_no_change),
      cmocka_unit_test(layouts_that_differ_leave_it_unknown),
      cmocka_unit_test(the_offsets_are_strata),
      cmocka_unit_test(the_limits_follow_the_threshold),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
