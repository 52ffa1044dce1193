#include "base/parallel.h"
#include "unit.h"

enum { ITEMS = 1000, MAX_WORKERS = 5 };

struct tally {
  unsigned by_item[ITEMS];
  unsigned by_worker[MAX_WORKERS];
};

static void count(void *context, size_t item, unsigned worker) {
  struct tally *tally = context;
  tally->by_item[item]++;
  tally->by_worker[worker]++;
}

static void runs_each_item_once(void **state) {
  (void)state;
  for (unsigned workers = 1; workers <= MAX_WORKERS; workers++) {
    for (size_t items = 0; items <= ITEMS; items = items * 10 + 1) {
      struct tally tally = {0};
      lc_parallel_for(items, workers, count, &tally);
      for (size_t item = 0; item < ITEMS; item++)
        assert_int_equal(tally.by_item[item], item < items);
      size_t total = 0;
      for (unsigned worker = 0; worker < workers; worker++)
        total += tally.by_worker[worker];
      assert_int_equal(total, items);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(runs_each_item_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
