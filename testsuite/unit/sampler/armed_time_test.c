// A test's host may not slow a loop while a breakpoint is armed, so the accounts are tested alone.
#include "sampler/replay/armed_time.h"
#include "unit.h"

enum { PID = 7, MILLISECOND = 1000000 };

static bool was_armed_at(const struct lc_armed_intervals *intervals, uint64_t milliseconds) {
  return lc_was_armed(intervals, PID, milliseconds * MILLISECOND, milliseconds * MILLISECOND);
}

static void a_breakpoint_is_armed_until_its_last_hit(void **state) {
  (void)state;
  LC_SCRATCH(scratch);
  struct lc_armed_intervals intervals = {0};
  struct lc_breakpoint breakpoint = {.pid = PID, .hits_left = 1, .armed_at = 10 * MILLISECOND};
  lc_armed_intervals_add(&intervals, &breakpoint, 12 * MILLISECOND, &scratch);
  assert_false(was_armed_at(&intervals, 9));
  assert_true(was_armed_at(&intervals, 11));
  assert_false(lc_was_armed(&intervals, PID + 1, 0, UINT64_MAX));

  breakpoint.hits_left = 0;
  breakpoint.last_hit_at = 14 * MILLISECOND;
  lc_armed_intervals_add(&intervals, &breakpoint, 20 * MILLISECOND, &scratch);
  assert_true(was_armed_at(&intervals, 14));
  assert_false(was_armed_at(&intervals, 15));
  // A pair of samples is spoilt by a breakpoint that came and went between them.
  assert_true(lc_was_armed(&intervals, PID, 9 * MILLISECOND, 15 * MILLISECOND));

  lc_armed_intervals_forget(&intervals, 13 * MILLISECOND);
  assert_int_equal(intervals.count, 1);
  lc_armed_intervals_forget(&intervals, 15 * MILLISECOND);
  assert_int_equal(intervals.count, 0);
}

static void a_loop_spares_its_share_and_one_sample(void **state) {
  (void)state;
  assert_false(lc_armed_share_is_exceeded((struct lc_armed_share){1, 1}, 0.04));
  assert_true(lc_armed_share_is_exceeded((struct lc_armed_share){2, 2}, 0.04));
  assert_false(lc_armed_share_is_exceeded((struct lc_armed_share){103, 5}, 0.04));
  assert_true(lc_armed_share_is_exceeded((struct lc_armed_share){104, 6}, 0.04));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_breakpoint_is_armed_until_its_last_hit),
      cmocka_unit_test(a_loop_spares_its_share_and_one_sample),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
