// Sets each time against the base's. A ratio's interval reaches as far as either of two kinds of
// noise does.
//
// Sampling. A count of samples is taken to be Poisson's. Given their sum, two counts are then
// binomial, and Wilson's score interval for the share of one gives an interval for their ratio. At
// three standard errors, 130 samples against 100 allow 0.87 to 1.93, which says nothing; 1300
// against 1000 allow 1.15 to 1.47.
//
// The spread between recordings. Both runs are taken to vary by the same share of their time, so
// one with a single recording varies as the other does. Student's t then gives a 99% interval for
// the ratio's logarithm. Three recordings of each that vary by 5% leave 4 degrees of freedom, and
// allow a factor of exp(4.6 * 0.05 * sqrt(1/3 + 1/3)) = 1.21 either way.
#include "base/student.h"
#include "runs/rows.h"
#include "runs/steps.h"

static const struct lc_time_ratio unknown_ratio = {.ratio = NAN,
                                                   .interval = {NAN, NAN},
                                                   .verdict = LC_VERDICT_UNKNOWN,
                                                   .efficiency = NAN,
                                                   .efficiency_interval = {NAN, NAN},
                                                   .against_ideal = LC_VERDICT_UNKNOWN,
                                                   .lost_seconds = NAN,
                                                   .limit = LC_LOSS_NONE};

// Noise

static double seconds_per_count(const struct lc_row_time *time, const struct lc_run *run) {
  return time->samples ? time->seconds / time->samples : lc_seconds_per_sample(run) / run->workers;
}

// Of the ratio of the counts' expectations.
static struct lc_interval count_ratio_interval(double count, double base_count) {
  const double errors = LC_SAMPLING_ERRORS;
  double centre = count + errors * errors / 2, all = count + base_count + errors * errors;
  double reach = errors * sqrt(count * base_count / (count + base_count) + errors * errors / 4);
  return (struct lc_interval){(centre - reach) / (all - centre + reach),
                              base_count ? (centre + reach) / (all - centre - reach) : INFINITY};
}

// The factor by which the spreads let the ratio be off; NaN if there are none. Each spread has a
// weight, since a time with a handful of samples varies widely and tells nothing of the other.
static double noise_between(const struct lc_run *run, const struct lc_run *base,
                            const struct lc_spread spreads[2], const double weights[2]) {
  double variance = (weights[0] * spreads[0].squares + weights[1] * spreads[1].squares) /
                    (weights[0] * spreads[0].freedom + weights[1] * spreads[1].freedom);
  double error = sqrt(variance / (double)lc_recording_count(run) +
                      variance / (double)lc_recording_count(base));
  return exp(lc_student_t99(spreads[0].freedom + spreads[1].freedom) * error);
}

static double samples_per_recording(const struct lc_row_time *time, const struct lc_run *run) {
  return time->samples / (double)lc_recording_count(run);
}

static struct lc_interval row_interval(const struct lc_runs *runs, const struct lc_runs_row *row,
                                       size_t at) {
  const struct lc_run *run = runs->items[at], *base_run = runs->items[0];
  const struct lc_row_time *time = &row->times[at], *base = &row->times[0];
  double scale = seconds_per_count(time, run) / seconds_per_count(base, base_run);
  struct lc_interval counts = count_ratio_interval(time->samples, base->samples);
  double low = scale * counts.low, high = scale * counts.high;
  double noise = noise_between(
      run, base_run, (struct lc_spread[]){time->spread, base->spread},
      (double[]){samples_per_recording(time, run), samples_per_recording(base, base_run)});
  // A ratio of 0 or infinity cannot be widened, so the end of its interval stands for it.
  double centre = !base->seconds ? low : time->seconds ? time->change.ratio : high;
  return (struct lc_interval){fmin(low, centre / noise), fmax(high, centre * noise)};
}

// Rows

// A diff with no verdict has suspects for why the new build may be slower.
static const struct lc_cause *cause_of(const struct lc_pair *pair, enum lc_verdict measured) {
  if (!pair || !pair->causes.count)
    return NULL;
  enum lc_verdict explained =
      pair->verdict == LC_VERDICT_UNKNOWN ? LC_VERDICT_SLOWER : pair->verdict;
  return explained == measured ? pair->causes.items : NULL;
}

static void compare_with_base(const struct lc_runs *runs, struct lc_runs_row *row, size_t at) {
  struct lc_row_time *time = &row->times[at];
  const struct lc_row_time *base = &row->times[0];
  bool is_one_sided = !time->seconds != !base->seconds;
  if (is_one_sided && lc_row_is_kernel(row))
    time->doubt = "one of the runs may not have been allowed to sample the kernel";
  if (is_one_sided && row->kind == LC_ROW_REGION && runs->has_many_builds)
    time->doubt = "no region of the other build is known to be this one";
  if (time->doubt || !(time->seconds + base->seconds > 0))
    return;
  time->change.ratio = time->seconds / base->seconds;
  time->change.interval = row_interval(runs, row, at);
  time->change.verdict = lc_sampled_verdict(time->change.ratio, time->change.interval,
                                            fmax(time->samples, base->samples), runs->threshold);
  if (runs->items[at]->workers == runs->items[0]->workers)
    time->cause = cause_of(time->pair, time->change.verdict);
}

static void compare_rows(const struct lc_runs *runs, const struct lc_runs_rows *rows) {
  LC_EACH (row, *rows)
    for (size_t at = 0; at < runs->count; at++) {
      (*row)->times[at].change = unknown_ratio;
      (*row)->times[at].work = (struct lc_work_ratio){NAN, NAN};
      if (at)
        compare_with_base(runs, *row, at);
    }
}

// Nests

static double growth_of(const struct lc_runs_row *row, size_t at) {
  return row->times[at].seconds - row->times[0].seconds;
}

// Whether `other` changed the opposite way, by half as much or more.
static bool is_offset(const struct lc_runs_row *row, const struct lc_runs_row *other, size_t at) {
  return lc_is_change(row->times[at].change.verdict) &&
         growth_of(other, at) / growth_of(row, at) <= -0.5;
}

// Where a loop ends and the one around it begins differs between builds: one may do a short loop's
// work in straight-line code. Time that has only crossed that border is no change of either loop.
static void doubt_moved_time(const struct lc_runs *runs, size_t at) {
  LC_EACH (place, runs->loops) {
    struct lc_runs_row *inner = *place, *outer = inner->outer;
    const struct lc_pair *pair = inner->times[at].pair;
    if (!outer || !pair || !pair->sides)
      continue;
    if (is_offset(inner, outer, at))
      inner->times[at].doubt = "its time may have moved to or from the loop around it";
    if (is_offset(outer, inner, at))
      outer->times[at].doubt = "its time may have moved to or from a loop inside it";
  }
  LC_EACH (row, runs->loops)
    if ((*row)->times[at].doubt) {
      (*row)->times[at].change = unknown_ratio;
      (*row)->times[at].cause = NULL;
    }
}

// Runs

static void compare_wall_times(const struct lc_runs *runs, struct lc_run *run) {
  const struct lc_run *base = runs->items[0];
  run->change = unknown_ratio;
  if (run == base)
    return;
  double ratio = run->change.ratio = run->seconds / base->seconds;
  double noise =
      noise_between(run, base, (struct lc_spread[]){run->spread, base->spread}, (double[]){1, 1});
  run->change.interval = (struct lc_interval){ratio / noise, ratio * noise};
  run->change.verdict = lc_wall_verdict(&run->change, 1, runs->threshold);
}

void lc_runs_add_ratios(struct lc_runs *runs) {
  LC_EACH (run, *runs)
    compare_wall_times(runs, *run);
  compare_rows(runs, &runs->functions);
  compare_rows(runs, &runs->loops);
  compare_rows(runs, &runs->regions);
  for (size_t at = 1; at < runs->count; at++)
    if (runs->items[at]->workers == runs->items[0]->workers)
      doubt_moved_time(runs, at);
}
