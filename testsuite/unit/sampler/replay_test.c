#include "unit.h"

#include "sampler/replay/bit_manipulation.h"
#include "sampler/replay/outcomes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void manipulates_bits_as_the_manual_says(void **state) {
  (void)state;
  static const struct {
    const char *mnemonic;
    uint64_t a, b, result;
  } cases[] = {{"bextr", 0x12345, 0x0804, 0x34},
               {"bextr", 0x12345, 0x0820, 0},
               {"andn", 0xc, 0xa, 0x2},
               {"mulx", 0x80000000, 6, 3},
               {"bzhi", 0xff, 3, 7},
               {"bzhi", 0xff, 200, 0xff},
               {"blsi", 12, 12, 4},
               {"blsr", 12, 12, 8},
               {"tzcnt", 0, 0, 32},
               {"bsf", 40, 40, 3},
               {"lzcnt", 40, 40, 26},
               {"bsr", 40, 40, 5},
               {"popcnt", 0x8101, 0x8101, 3},
               {"rol", 0x80000001, 1, 3},
               {"rorx", 3, 1, 0x80000001},
               {"ror", 3, 32, 3}};
  for (size_t at = 0; at < LC_COUNT_OF(cases); at++)
    assert_int_equal(
        (uint32_t)lc_bit_manipulation(cases[at].mnemonic, cases[at].a, cases[at].b, 32),
        cases[at].result);
}

// Together, since a branch is hashed by its offset from the predictor.
static struct {
  struct lc_predictor predictor;
  struct lc_outcomes branches[2];
} core;
static unsigned short seed[] = {1, 2, 3};

static void see(struct lc_history *history, struct lc_outcomes *branch, bool is_taken) {
  branch->directions[is_taken]++;
  struct lc_contexts contexts = lc_contexts_of(history);
  lc_predict(&core.predictor, history, &contexts, branch, is_taken, 1);
}

static unsigned percent_missed(const struct lc_outcomes *outcomes) {
  struct lc_branch branch = lc_outcomes_tally(outcomes, 0);
  return (unsigned)lround(100 * (double)branch.missed / (double)(branch.taken + branch.not_taken));
}

// As ten watches of 48 hits see it. Without a period, it is taken with the chance given.
static unsigned percent_missed_if_watched(unsigned period, double chance) {
  struct lc_outcomes *branch = core.branches;
  memset(&core, 0, sizeof core);
  for (unsigned watch = 0; watch < 10; watch++) {
    struct lc_history history = {0};
    for (unsigned at = 7 * watch; at < 7 * watch + 48; at++)
      see(&history, branch, period ? at % period == 0 : erand48(seed) < chance);
  }
  return percent_missed(branch);
}

static void tells_a_pattern_from_a_coin(void **state) {
  (void)state;
  for (unsigned period = 1; period <= 9; period++)
    assert_int_equal(percent_missed_if_watched(period, 0), 0);
  for (int trial = 0; trial < 10; trial++)
    assert_in_range(percent_missed_if_watched(0, 0.5), 48, 50);
  assert_in_range(percent_missed_if_watched(0, 0.1), 8, 14);
}

static void predicts_a_branch_from_another(void **state) {
  (void)state;
  struct lc_outcomes *first = core.branches, *second = first + 1;
  memset(&core, 0, sizeof core);
  struct lc_history history = {0};
  for (int at = 0; at < 1000; at++) {
    bool coin = erand48(seed) < 0.5;
    see(&history, first, coin);
    see(&history, second, !coin);
  }
  assert_in_range(percent_missed(first), 48, 50);
  assert_int_equal(percent_missed(second), 0);
}

// Two trip counts, by turns or by a coin. Each iteration has a branch that is always taken.
static unsigned percent_of_exits_missed(uint64_t shorter, bool alternates) {
  struct lc_outcomes *loop = core.branches, *in_body = loop + 1;
  struct lc_history history = {0};
  memset(&core, 0, sizeof core);
  for (int at = 0; at < 2000; at++) {
    uint64_t trip_count = shorter + (alternates ? at % 2 : erand48(seed) < 0.5);
    struct lc_contexts at_entry = lc_contexts_of(&history);
    for (uint64_t iteration = 0; iteration < trip_count; iteration++)
      see(&history, in_body, true);
    lc_predict(&core.predictor, &history, &at_entry, loop, trip_count, trip_count);
  }
  return percent_missed(loop);
}

static void predicts_trip_counts_within_its_history(void **state) {
  (void)state;
  assert_int_equal(percent_of_exits_missed(5, true), 0);
  assert_in_range(percent_of_exits_missed(5, false), 45, 55);
  assert_in_range(percent_of_exits_missed(LC_BRANCH_HISTORY, true), 50, 100);
}

static void trusts_breakpoints_where_replays_misread(void **state) {
  (void)state;
  struct lc_op branch = {.replayed.directions = {[LC_TAKEN] = 10, [LC_NOT_TAKEN] = 990}};
  assert_ptr_equal(lc_trusted_outcomes(&branch), &branch.replayed);
  branch.watched = (struct lc_outcomes){.directions = {[LC_TAKEN] = 2, [LC_NOT_TAKEN] = 46}};
  assert_ptr_equal(lc_trusted_outcomes(&branch), &branch.replayed);
  branch.watched = (struct lc_outcomes){.directions = {[LC_TAKEN] = 10, [LC_NOT_TAKEN] = 38}};
  assert_ptr_equal(lc_trusted_outcomes(&branch), &branch.watched);
  branch.replayed = (struct lc_outcomes){0};
  assert_ptr_equal(lc_trusted_outcomes(&branch), &branch.watched);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(manipulates_bits_as_the_manual_says),
                                     cmocka_unit_test(tells_a_pattern_from_a_coin),
                                     cmocka_unit_test(predicts_a_branch_from_another),
                                     cmocka_unit_test(trusts_breakpoints_where_replays_misread),
                                     cmocka_unit_test(predicts_trip_counts_within_its_history)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
