// A steady run whose one selected loop has made-up times.
#include "triage/gate.h"
#include "unit.h"

static void expect_gate(struct lc_estimate times, enum lc_verdict verdict, bool fails,
                        size_t note_count) {
  struct lc_notes notes = {.lock = PTHREAD_MUTEX_INITIALIZER};
  struct lc_pair pair = {.verdict = verdict, .measured = {times.ratio, verdict}, .coverage = 2};
  struct lc_triage triage = {.options.selection.min_coverage = 1,
                             .workspace.notes = &notes,
                             .basis = LC_BASIS_LOOP_TIMES,
                             .whole = {1, 0.99, 1.01, .fastest = 1},
                             .whole_verdict = LC_VERDICT_SAME,
                             .diff.pairs = {.items = &pair, .count = 1},
                             .loop_times = &times};
  assert_int_equal(lc_triage_exceeds(&triage, 10), fails);
  assert_int_equal(notes.messages.count, note_count);
  lc_notes_deinit(&notes);
}

static void a_clear_loss_fails(void **state) {
  (void)state;
  expect_gate((struct lc_estimate){1.5, 1.4, 1.6, .fastest = 1.5}, LC_VERDICT_SLOWER, true, 0);
}

static void a_noisy_loop_passes_with_a_note(void **state) {
  (void)state;
  expect_gate((struct lc_estimate){1.2, 0.7, 2, .fastest = 1}, LC_VERDICT_UNKNOWN, false, 1);
}

static void noise_below_the_limit_needs_no_note(void **state) {
  (void)state;
  expect_gate((struct lc_estimate){0.9, 0.7, 1.08, .fastest = 1}, LC_VERDICT_UNKNOWN, false, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_clear_loss_fails),
      cmocka_unit_test(a_noisy_loop_passes_with_a_note),
      cmocka_unit_test(noise_below_the_limit_needs_no_note),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
