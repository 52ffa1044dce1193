// What the whole program would gain if one what-if held for its binary loops, taken one after
// another from the largest gain down.
//
// If two loops have 40% and 10% of the run, and the what-if halves the cycles of each, the curve is
// 1 / 0.8 = 1.25 after the first and 1 / 0.75 = 1.33 after both.
#include "report/steps.h"

#include <math.h>

// "Next bottleneck killed" means something else for each loop, so the report has "always on the
// cheapest path" in its place.
static const enum lc_whatif cheapest_path = LC_WHATIF_NEXT_BOTTLENECK;

struct saving {
  const struct lc_hot_binary_loop *binary_loop;
  double percent;
};

static double saving_of(const struct lc_loop_result *loop, enum lc_whatif whatif) {
  double cycles = loop->cost.min_cycles;
  if (whatif != cheapest_path)
    cycles = loop->detail ? loop->detail->whatif_cycles[whatif] : NAN;
  return loop->profile.coverage * (1 - cycles / loop->cost.cycles);
}

static int compare_savings(const void *left, const void *right) {
  const struct saving *a = left, *b = right;
  int order = LC_COMPARE(b->percent, a->percent);
  return order ? order : LC_COMPARE(a->binary_loop, b->binary_loop);
}

static void add_curve(struct lc_report *report, struct lc_potential *potential,
                      enum lc_whatif whatif) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct saving) savings = {0};
  LC_EACH (hot, report->binary_loops)
    if (saving_of(hot->loop, whatif) > 1e-6)
      LC_PUSH(&scratch, &savings, {hot, saving_of(hot->loop, whatif)});
  LC_SORT(savings, compare_savings);

  double total = 0, capped = 0;
  LC_EACH (saving, savings) {
    total += saving->percent;
    capped += saving->percent * saving->binary_loop->hot->modelled_share;
    potential->speedup = lc_speedup_from(report, total);
    potential->capped_speedup = lc_speedup_from(report, capped);
    LC_PUSH(&report->arena, &potential->steps,
            {*saving->binary_loop, potential->speedup, potential->capped_speedup});
  }
  LC_EACH (step, potential->steps)
    if (!potential->loops_for_80_percent && step->speedup - 1 >= 0.8 * (potential->speedup - 1))
      potential->loops_for_80_percent = (size_t)(step - potential->steps.items) + 1;
}

void lc_report_add_potentials(struct lc_report *report) {
  static const struct lc_whatif_name perfect_flow = {"perfect_flow", "always on the cheapest path"};
  for (enum lc_whatif whatif = 0; whatif < LC_WHATIF_COUNT; whatif++) {
    const struct lc_whatif_name *name =
        whatif == cheapest_path ? &perfect_flow : &lc_whatif_names[whatif];
    struct lc_potential potential = {name->key, name->label, .speedup = 1, .capped_speedup = 1};
    add_curve(report, &potential, whatif);
    LC_PUSH(&report->arena, &report->potentials, potential);
  }
}
