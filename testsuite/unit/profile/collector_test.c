// Orders of events that a run shows too seldom to be tested by recording one.
#include "profile/collector.h"
#include "unit.h"

enum { PID = 7 };

static bool has_started_after(struct lc_collector *collector, uint32_t type, uint16_t misc) {
  struct lc_perf_event event = {.type = type, .misc = misc, .pid = PID, .tid = PID, .name = "a"};
  lc_collector_take(collector, &event);
  return lc_collector_process(collector, PID)->has_started;
}

// The recorder looks for a rank in the environment until then.
static void a_program_starts_with_its_first_sample_in_user_code(void **state) {
  (void)state;
  LC_SCRATCH(scratch);
  struct lc_collector collector = {.arena = &scratch};
  assert_true(has_started_after(&collector, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER));
  assert_false(has_started_after(&collector, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC));
  assert_false(has_started_after(&collector, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL));
  assert_true(has_started_after(&collector, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER));
  assert_true(has_started_after(&collector, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_program_starts_with_its_first_sample_in_user_code),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
