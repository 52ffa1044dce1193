// Hosts that are larger than a test can have.
#include "sampler/replay/breakpoint.h"
#include "sampler/ring_plan.h"
#include "unit.h"

enum { CPUS = 128, PAGES_PER_CPU = 129, PAGES_IN_64_KIB = 16, PAGES_IN_8_MIB = 2048 };

static struct lc_ring_plan plan_of(struct lc_ring_limits limits) {
  limits.cpus = CPUS;
  limits.pages_per_cpu = PAGES_PER_CPU;
  return lc_ring_plan_for(&limits, lc_ring_budget(&limits) - LC_BREAKPOINT_PAGES);
}

static void all_ranks_fit_however_they_are_bound(void **state) {
  (void)state;
  for (size_t ranks = 1; ranks <= CPUS; ranks *= 2)
    for (size_t usual = CPUS / ranks; usual <= CPUS; usual *= 2)
      for (size_t told = 0; told <= ranks; told += ranks) {
        struct lc_ring_plan plan = plan_of((struct lc_ring_limits){
            .usual_cpus = usual, .recorders = told, .pages_per_process = PAGES_IN_64_KIB});
        size_t on_usual = LC_MIN(plan.rings, usual);
        size_t pages = on_usual * (plan.pages + 1) + LC_BREAKPOINT_PAGES +
                       (plan.rings - on_usual) * (plan.other_pages + 1);
        assert_in_range(ranks * pages, 1, CPUS * PAGES_PER_CPU);
        assert_in_range(plan.pages, 8, 128);
        assert_in_range(plan.rings, told ? CPUS / ranks : 1, CPUS);
      }
}

static void the_usual_limit_gives_every_cpu_a_ring(void **state) {
  (void)state;
  for (size_t usual = 1; usual <= CPUS; usual *= 2) {
    struct lc_ring_plan plan = plan_of((struct lc_ring_limits){
        .usual_cpus = usual, .recorders = CPUS, .pages_per_process = PAGES_IN_8_MIB});
    assert_int_equal(plan.rings, CPUS);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_ranks_fit_however_they_are_bound),
      cmocka_unit_test(the_usual_limit_gives_every_cpu_a_ring),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
