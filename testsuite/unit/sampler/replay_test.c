#include "unit.h"

#include "sampler/replay/bit_manipulation.h"
#include "sampler/replay/stats.h"

#include <stdlib.h>

static void manipulates_bits_as_the_manual_says(void **state) {
  (void)state;
  static const struct {
    const char *mnemonic;
    uint64_t a, b, result;
  } cases[] = {{"bextr", 0x12345, 0x0804, 0x34},
               {"bextr", 0x12345, 0x0820, 0},
               {"andn", 0xc, 0xa, 0x2},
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

// A period of 0 is a coin.
static struct lc_branch tally_of(size_t period) {
  struct lc_op branch = {0};
  struct lc_outcomes outcomes = {.branch = &branch, .count = LC_MAX_OUTCOMES};
  unsigned short seed[] = {1, 2, 3};
  for (size_t at = 0; at < outcomes.count; at++)
    outcomes.taken[at] = period ? at % period == 0 : erand48(seed) < 0.5;
  return lc_outcomes_tally(&outcomes);
}

static void tells_a_pattern_from_a_coin(void **state) {
  (void)state;
  assert_int_equal(tally_of(4).taken, LC_MAX_OUTCOMES / 4);
  for (size_t period = 1; period <= 16; period++)
    assert_int_equal(tally_of(period).missed, 0);
  assert_in_range(tally_of(0).missed, LC_MAX_OUTCOMES * 4 / 10, LC_MAX_OUTCOMES / 2);
}

// The pairs that a stratum tries without credit, if every tenth sample starts one and all fail.
static uint32_t pairs_tried_in(unsigned samples) {
  struct lc_stratum stratum = {0};
  for (unsigned sample = 1; sample <= samples; sample++) {
    stratum.samples_since_pair++;
    if (sample % 10 == 0 && lc_stratum_is_due_for_pair(&stratum))
      lc_stats_add_speed(&stratum, (struct lc_speed){0});
  }
  assert_int_equal(stratum.totals.speeds.count, 0);
  return stratum.pairs_tried;
}

static void keeps_trying_pairs_ever_more_seldom(void **state) {
  (void)state;
  assert_in_range(pairs_tried_in(100), 5, 10);
  assert_in_range(pairs_tried_in(600), 15, 25);
  assert_in_range(pairs_tried_in(1000000), 900, 1000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(manipulates_bits_as_the_manual_says),
                                     cmocka_unit_test(tells_a_pattern_from_a_coin),
                                     cmocka_unit_test(keeps_trying_pairs_ever_more_seldom)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
