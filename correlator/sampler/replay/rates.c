// Two samples in different entries to a loop show too little progress, as a wheel does under a
// stroboscope. Each speed has a limit: the rate that would have ended the entry before the second
// sample. Only speeds whose limit is well above the true rate count. The limit is known from the
// first sample alone, so that choice favours neither fast nor slow ones.
//
// The true rate is found by a significance test. If entries were shorter than the gaps, a speed
// would be anywhere below its limit, or backwards. Say the highest limits are 8, 6, 5, 4 and 1
// instructions per nanosecond, and the first four all show from 1 to 2. There are two such bands
// up to 2, so by chance that happens once in 8 * 6 * 5 * 4 / 2 = 480 times. Those four are trusted.
//
// A loop's rate is then a ratio estimate: its iterations in the trusted speeds, over their seconds.
// Speeds are taken ever more rarely, and a loop may change its pace as its data do. So each is
// also weighed by the samples that are nearer to it in time than to any other. That mean rests on
// fewer speeds, and is taken only if it lies outside the other's interval.
#include "sampler/replay/rates.h"

#include "base/interval.h"
#include "profile/observed_path.h"
#include "sampler/replay/ratio.h"

#include <math.h>

// A limit must be so many times the fastest speed.
static const double margin = 1.25;
// Natural logarithms of odds: what the test asks for, and what an entry that ended counts against.
static const double min_evidence = 5, contradiction = 1.5;
// Speeds are never taken to agree more closely than by this share of the fastest.
static const double min_band = 0.25;
// Without a limit, a counter must have risen so many times, and as many more for each fall. Two
// rises will do if they agree.
enum { MIN_RISES = 4 };
// The relative deviation of one imagined speed, which keeps a few that agree from seeming exact.
static const double prior_deviation = 0.4;
// The error of taking the rate of the time that was counted for the time that was not.
static const double extrapolation_error = 0.4;
// Likewise, of taking the rate of long entries for short ones.
static const double short_entry_error = 0.1;
// A change of pace widens the interval that it is held against, which must not hide a large one.
static const double max_unnoticed_shift = 0.15;
static const double z95 = 1.96;

static int compare_limits(const void *left, const void *right) {
  const struct lc_speed *a = left, *b = right;
  return LC_COMPARE(b->limit, a->limit);
}

// Of the speeds that have advanced, with descending limits, until the limits come near them.
static struct lc_interval range_of(const struct lc_speeds *speeds) {
  struct lc_interval range = {INFINITY, 0};
  LC_EACH (speed, *speeds)
    if (speed->has_advanced && speed->limit >= margin * range.high)
      range = (struct lc_interval){fmin(range.low, speed->insn_rate),
                                   fmax(range.high, speed->insn_rate)};
  return range;
}

// Of speeds with finite, descending limits: the lowest limit to trust.
static double lowest_limit(const struct lc_speeds *speeds) {
  struct lc_interval range = range_of(speeds);
  double lowest = fmin(margin * range.high, LC_MAX_INSN_RATE);
  double band = fmax(range.high - range.low, min_band * range.high);
  double evidence = log(band / range.high);
  LC_EACH (speed, *speeds)
    if (speed->limit >= lowest)
      evidence += speed->has_advanced ? log(speed->limit / band) : -contradiction;
  return evidence >= min_evidence ? lowest : LC_MAX_INSN_RATE;
}

static bool have_risen(const struct lc_speeds *speeds) {
  size_t falls = 0;
  LC_EACH (speed, *speeds)
    falls += !speed->has_advanced;
  struct lc_interval range = range_of(speeds);
  if (!falls && speeds->count >= 2 && range.high - range.low <= min_band * range.high)
    return true;
  return speeds->count - falls >= MIN_RISES * (1 + falls);
}

struct lc_speeds lc_speeds_trusted(const struct lc_speeds *speeds, struct lc_arena *arena) {
  struct lc_speeds limited = {0}, unlimited = {0}, trusted = {0};
  LC_EACH (speed, *speeds) {
    struct lc_speeds *kind = isfinite(speed->limit) ? &limited : &unlimited;
    LC_PUSH(arena, kind, *speed);
  }
  LC_SORT(limited, compare_limits);
  double lowest = lowest_limit(&limited);
  bool trusts_counters = have_risen(&unlimited);
  LC_EACH (speed, *speeds)
    if (speed->has_advanced && (isfinite(speed->limit) ? speed->limit >= lowest : trusts_counters))
      LC_PUSH(arena, &trusted, *speed);
  return trusted;
}

// Iterations of one loop per second of another, which is the same or lies around it.
struct estimate {
  double rate, seconds; // those that it rests on
  double chance, bias;  // relative errors; the former at 95%
};

static struct estimate estimate_of(const struct lc_nest_timing *nest,
                                   const struct lc_speeds *speeds, uint32_t around, size_t timed) {
  LC_SCRATCH(scratch);
  LC_ARRAY(const struct lc_speed *) counted = {0};
  double seconds = 0, lost = 0;
  LC_EACH (speed, *speeds) {
    if (speed->loop != around)
      continue;
    if (isnan(speed->iterations[timed])) {
      lost += speed->seconds;
    } else {
      seconds += speed->seconds;
      LC_PUSH(&scratch, &counted, speed);
    }
  }
  struct lc_ratio plain = {0}, weighted = {0};
  double doubt = 0, before = 0;
  LC_EACH (at, counted) {
    const struct lc_speed *speed = *at;
    double until =
        at == &LC_LAST(counted) ? nest->sample_count : (speed->taken_at + at[1]->taken_at) / 2;
    // A short one is unsure, and must not count as if it were long.
    double times = fmax(until - before, 1) / fmax(speed->seconds, seconds / (double)counted.count);
    lc_ratio_add(&plain, speed->iterations[timed], speed->seconds);
    lc_ratio_add(&weighted, times * speed->iterations[timed], times * speed->seconds);
    doubt += speed->seconds * speed->doubt;
    before = until;
  }
  if (seconds <= lost || plain.y <= 0)
    return (struct estimate){0};
  double shift = fabs(log(weighted.y / weighted.x * plain.x / plain.y));
  bool has_changed = shift > fmin(lc_ratio_error(&plain, prior_deviation), max_unnoticed_shift);
  const struct lc_ratio *ratio = has_changed ? &weighted : &plain;
  return (struct estimate){ratio->y / ratio->x, seconds, lc_ratio_error(ratio, prior_deviation),
                           doubt / seconds + extrapolation_error * lost / (lost + seconds)};
}

// A visit to the nest gains or loses about one sample by chance. Within the nest, a loop's share of
// the samples is binomial.
static double sampling_error(const struct lc_nest_timing *nest, uint32_t loop) {
  double own = lc_loop_seconds(nest->samples, nest->cfg, loop) / nest->seconds_per_sample;
  double all = lc_loop_seconds(nest->samples, nest->cfg, lc_outermost_loop(nest->cfg, loop)) /
               nest->seconds_per_sample;
  return z95 * sqrt(nest->visits / (all * all) + (1 - own / all) / own);
}

// Pairs measure a rate, and the samples turn it into a count. Spans count what they cover, and the
// samples turn that into a rate.
static struct lc_iteration_rate rate_by(const struct lc_nest_timing *nest, bool are_pairs,
                                        uint32_t around, size_t timed) {
  struct estimate estimate =
      estimate_of(nest, are_pairs ? &nest->pairs : &nest->spans, around, timed);
  double seconds = lc_loop_seconds(nest->samples, nest->cfg, around);
  struct lc_iteration_rate rate = {.iterations = estimate.rate * seconds, .timed_seconds = seconds};
  if (!rate.iterations)
    return rate;
  double sampling = sampling_error(nest, around);
  if (are_pairs) {
    rate.rate_error =
        hypot(estimate.chance, estimate.bias + short_entry_error * nest->untrusted_pairs);
    rate.count_error = hypot(rate.rate_error, sampling);
    return rate;
  }
  double uncovered = fmax(0, 1 - estimate.seconds / seconds);
  rate.count_error = hypot(sqrt(uncovered) * hypot(estimate.chance, sampling), estimate.bias);
  rate.rate_error = hypot(rate.count_error, sampling);
  return rate;
}

double lc_rate_total_error(struct lc_iteration_rate rate) {
  return rate.iterations ? rate.count_error + rate.rate_error : INFINITY;
}

static struct lc_iteration_rate best_rate_by(const struct lc_nest_timing *nest, bool are_pairs,
                                             size_t timed) {
  struct lc_iteration_rate best = {0};
  for (uint32_t around = nest->timed->items[timed]; around != LC_NO_INDEX;
       around = nest->cfg->loops.items[around].parent) {
    struct lc_iteration_rate rate = rate_by(nest, are_pairs, around, timed);
    if (lc_rate_total_error(rate) < lc_rate_total_error(best))
      best = rate;
  }
  return best;
}

// When a loop speeds up, its entries may come to end within a span. The spans that are left then
// agree well on its old pace, and only the pairs show the new one.
static bool has_outrun_spans(struct lc_iteration_rate by_pairs, struct lc_iteration_rate by_spans) {
  return by_pairs.iterations >
         by_spans.iterations * exp(by_pairs.count_error + by_spans.count_error);
}

struct lc_iteration_rate lc_nest_rate(const struct lc_nest_timing *nest, size_t timed) {
  uint32_t loop = nest->timed->items[timed];
  struct lc_iteration_rate by_spans = best_rate_by(nest, false, timed);
  struct lc_iteration_rate by_pairs = best_rate_by(nest, true, timed);
  bool takes_pairs = lc_rate_total_error(by_pairs) < lc_rate_total_error(by_spans) ||
                     has_outrun_spans(by_pairs, by_spans);
  struct lc_iteration_rate best = takes_pairs ? by_pairs : by_spans;
  best.address = lc_header_address(nest->cfg, loop);
  best.seconds = lc_loop_seconds(nest->samples, nest->cfg, loop);
  return best;
}
