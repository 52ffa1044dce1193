// Made-up times, with the kinds of noise that a shared machine has.
#include "experiment/timing/estimate.h"
#include "unit.h"

#include "base/array.h"

#include <math.h>

enum { MIN_ROUNDS = 6, MAX_ROUNDS = 40, TIMINGS = 1000 };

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
      estimate = lc_estimate_ratio(first, second, rounds);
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
  struct lc_estimate estimate = lc_estimate_ratio(first, second, LC_COUNT_OF(first));
  assert_float_equal(estimate.low, 2, 1e-6);
  assert_float_equal(estimate.high, 2, 1e-6);
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_SLOWER);
}

// The logarithms are 1, 2 and 3: their standard error is 1 / sqrt(3), with two degrees of freedom.
static void the_interval_is_students(void **state) {
  (void)state;
  const double first[] = {1, 1, 1}, second[] = {exp(1), exp(2), exp(3)};
  struct lc_estimate estimate = lc_estimate_ratio(first, second, LC_COUNT_OF(first));
  assert_float_equal(log(estimate.high), 2 + 9.925 / sqrt(3), 0.01);
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_UNKNOWN);
}

static void a_loss_only_under_load_is_unknown(void **state) {
  (void)state;
  const double first[] = {1, 1.5, 1.5, 1.5, 1.5, 1.5}, second[] = {1, 2, 2, 2, 2, 2};
  struct lc_estimate estimate = lc_estimate_ratio(first, second, LC_COUNT_OF(first));
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_UNKNOWN);
}

static void a_gate_may_be_finer_than_a_verdict(void **state) {
  (void)state;
  const double first[] = {1, 1, 1, 1}, steady[] = {1.04, 1.04, 1.041, 1.039};
  const double shaky[] = {1.01, 1.07, 1.02, 1.06};
  struct lc_estimate estimate = lc_estimate_ratio(first, steady, LC_COUNT_OF(first));
  assert_int_equal(lc_estimate_verdict(&estimate), LC_VERDICT_SAME);
  assert_true(lc_estimate_exceeds(&estimate, 1.02));
  assert_false(lc_estimate_exceeds(&estimate, 1.05));
  estimate = lc_estimate_ratio(first, shaky, LC_COUNT_OF(first));
  assert_false(lc_estimate_exceeds(&estimate, 1.02));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(noise_is_no_regression),
      cmocka_unit_test(a_regression_shows_through_noise),
      cmocka_unit_test(one_bad_round_is_set_aside),
      cmocka_unit_test(the_interval_is_students),
      cmocka_unit_test(a_loss_only_under_load_is_unknown),
      cmocka_unit_test(a_gate_may_be_finer_than_a_verdict),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
