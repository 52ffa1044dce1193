// Sets a loop's measured time beside the model's. The model has all data in L1 and all branches
// predicted, so a large gap is probably one of those two. The profile tells how often branches are
// missed, and memory is what remains.
//
// A loop that is modelled at 2 cycles per iteration and measured at 8 has a gap of 6. If it misses
// 0.25 branches per iteration at 16 cycles each, those explain 4 of the 6, so it is said to
// mispredict branches. With no misses, an innermost loop is said to wait for memory.
#include "report/steps.h"

#include <math.h>

enum { MIN_SAMPLES = 20 }; // with fewer, the measured time is off by a quarter

static const double min_waiting_slowdown = 2;

const struct lc_wait_name lc_wait_names[] = {
    [LC_WAIT_MEMORY] = {"memory", "waits for memory"},
    [LC_WAIT_BRANCHES] = {"branches", "mispredicts branches"},
    [LC_WAIT_EITHER] = {"memory or branches", "waits for memory or mispredicts branches"},
};

// Per iteration. A loop whose trip count varies misses its exit, at worst whenever the count is not
// its most common one.
static double missed_exits(const struct lc_trips *trips) {
  double top_share = 0;
  LC_EACH (share, *trips)
    top_share = fmax(top_share, share->share);
  return trips->count && trips->mean >= 1 ? (1 - top_share) / trips->mean : 0;
}

// Per iteration of the source loop; NaN if the loop has branches that were not observed.
static double missed_body_branches(const struct lc_hot_loop *hot) {
  double misses = 0;
  LC_EACH (place, hot->loops) {
    const struct lc_loop_result *loop = *place;
    const struct lc_loop_activity *activity = &loop->profile.activity;
    if (activity->samples && loop->cost.path_count > 1)
      misses += activity->misses / LC_MAX(loop->shape.factor, 1) * activity->seconds /
                hot->profile.seconds;
  }
  return misses;
}

// The share of its measured time that so many misses per iteration take.
static double share_of_misses(const struct lc_hot_loop *hot, double misses) {
  return misses * hot->module->analysed->cpu->branch_miss_penalty / hot->profile.measured_cycles;
}

static enum lc_wait cause_of_wait(const struct lc_hot_loop *hot) {
  double excess = 1 - hot->modelled_share;
  double in_body_branches = share_of_misses(hot, missed_body_branches(hot)) / excess;
  double in_exits = share_of_misses(hot, missed_exits(&hot->profile.trips)) / excess;
  if (in_body_branches >= 0.5)
    return LC_WAIT_BRANCHES;
  // An outer loop is also charged for the missed exits of its inner loops.
  if (in_body_branches + in_exits < 0.25 && hot->loops.items[0]->is_innermost)
    return LC_WAIT_MEMORY;
  return LC_WAIT_EITHER;
}

// What the model lacks would be mistaken for waiting.
static bool is_modelled(const struct lc_hot_loop *hot) {
  LC_EACH (loop, hot->loops)
    if (lc_cost_is_partial(&(*loop)->cost) && (*loop)->profile.activity.samples)
      return false;
  return true;
}

static void compare_with_model(struct lc_hot_loop *hot) {
  hot->slowdown = hot->profile.samples >= MIN_SAMPLES && hot->modelled_cycles > 0
                      ? hot->profile.measured_cycles / hot->modelled_cycles
                      : NAN;
  if (isnan(hot->slowdown))
    return;
  hot->modelled_share = fmin(1, 1 / hot->slowdown);
  hot->mispredicted_share =
      fmin(1 - hot->modelled_share, fmax(0, share_of_misses(hot, missed_body_branches(hot))));
  if (hot->slowdown >= min_waiting_slowdown && is_modelled(hot))
    hot->wait = cause_of_wait(hot);
}

void lc_report_add_model_gaps(struct lc_report *report) {
  double all = 0, modelled = 0, waiting = 0;
  LC_EACH (hot, report->hot_loops) {
    compare_with_model(hot);
    all += hot->profile.coverage;
    report->measured_coverage += isnan(hot->slowdown) ? 0 : hot->profile.coverage;
    modelled += hot->profile.coverage * hot->modelled_share;
    waiting += hot->wait ? hot->profile.coverage : 0;
  }
  report->waiting_coverage = report->measured_coverage > all / 2 ? waiting : NAN;
  // Left uncapped, the loops that were not measured would be promised the most.
  LC_EACH (hot, report->hot_loops)
    if (isnan(hot->slowdown))
      hot->modelled_share =
          report->measured_coverage > 0 ? modelled / report->measured_coverage : 1;
}
