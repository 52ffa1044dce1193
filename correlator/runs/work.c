// Tells how much work each run did, by the iterations that its profile counted. A run's work is the
// median of its loops' ratios to the base, each weighed by its time.
//
// That also tells the kind of a scaling series. If 8 ranks ran 7.6 times the iterations of one, the
// work grew with the workers, which is weak scaling, and at best the run takes as long as the base.
// If they ran 1.1 times as many it is strong scaling, and at best it takes an eighth.
#include "runs/steps.h"

// Of the base's time in loops. With less, the counted loops need not speak for the run.
static const double min_counted_share = 0.3;
// Of a row's time. With less, its pair's iterations need not speak for the row.
static const double min_paired_share = 0.8;

static const struct lc_work_ratio unknown_work = {NAN, NAN};

static void set_work(struct lc_row_time *time, const struct lc_trips *base,
                     const struct lc_trips *own) {
  if (!(base->iterations > 0 && own->iterations > 0))
    return;
  time->work = (struct lc_work_ratio){own->iterations / base->iterations,
                                      hypot(base->errors.count, own->errors.count)};
}

static void count_loop(struct lc_row_time *time, const struct lc_row_time *base) {
  const struct lc_pair *pair = time->pair;
  if (pair && pair->base) {
    if (pair->seconds[LC_SIDE_BASE] >= min_paired_share * base->cpu_seconds &&
        pair->seconds[LC_SIDE_NEW] >= min_paired_share * time->cpu_seconds)
      set_work(time, &pair->base->profile.trips, &pair->new->profile.trips);
  } else if (time->hot && base->hot) {
    set_work(time, &base->hot->profile.trips, &time->hot->profile.trips);
  }
}

struct weighed {
  struct lc_work_ratio work;
  double seconds;
};

static int compare_work(const void *left, const void *right) {
  return LC_COMPARE(((const struct weighed *)left)->work.ratio,
                    ((const struct weighed *)right)->work.ratio);
}

static struct lc_work_ratio work_of_run(const struct lc_runs *runs, size_t at) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct weighed) counted = {0};
  double all_seconds = 0, counted_seconds = 0, below = 0;
  LC_EACH (row, runs->loops) {
    struct lc_row_time *times = (*row)->times;
    count_loop(&times[at], &times[0]);
    all_seconds += fmax(times[0].cpu_seconds, 0);
    if (isnan(times[at].work.ratio))
      continue;
    LC_PUSH(&scratch, &counted, {times[at].work, times[0].cpu_seconds});
    counted_seconds += times[0].cpu_seconds;
  }
  LC_SORT(counted, compare_work);
  LC_EACH (loop, counted) {
    below += loop->seconds;
    if (below >= counted_seconds / 2 && counted_seconds >= min_counted_share * all_seconds)
      return loop->work;
  }
  return unknown_work;
}

// The logarithm of its workers over the base's.
static double growth_of(const struct lc_runs *runs, const struct lc_run *run) {
  return log((double)run->workers / runs->items[0]->workers);
}

// By the run whose workers differ most from the base's, of those whose work is known well enough to
// tell the two kinds apart.
static void choose_scaling(struct lc_runs *runs, enum lc_scaling given) {
  const struct lc_run *farthest = runs->items[0];
  bool is_series = false;
  LC_EACH (recording, runs->recordings)
    if ((*recording)->missing_ranks)
      return;
  LC_EACH (run, *runs) {
    is_series |= (*run)->workers != runs->items[0]->workers;
    double distance = fabs(growth_of(runs, *run));
    if ((*run)->work.error < distance / 2 && distance > fabs(growth_of(runs, farthest)))
      farthest = *run;
  }
  if (!is_series)
    return;
  bool grows = log(farthest->work.ratio) / growth_of(runs, farthest) > 0.5;
  runs->scaling = grows ? LC_SCALING_WEAK : LC_SCALING_STRONG;
  runs->is_scaling_assumed = !given && farthest == runs->items[0];
  if (given)
    runs->scaling = given;
}

void lc_runs_add_work(struct lc_runs *runs, enum lc_scaling given) {
  for (size_t at = 0; at < runs->count; at++)
    runs->items[at]->work = at ? work_of_run(runs, at) : unknown_work;
  choose_scaling(runs, given);
  LC_EACH (run, *runs)
    (*run)->ideal_ratio = runs->scaling == LC_SCALING_STRONG ? exp(-growth_of(runs, *run)) : 1;
}
