// A loop's iterations are known in up to three ways, and the one with the least error counts.
//
//   by its speeds   its rate, times the time under it
//   by its parent   the iterations of the loop around it, times its own in each of those
//   by its drivers  the iterations of each, times the mean of its censuses
//
// A rate is a ratio estimate, stratified by time. A span stands for the samples that it covers, and
// each of the other samples goes to the nearest speed. Say spans cover the first 600 of 1000
// samples and show 1 iteration a microsecond. After that the entries end within a span, and pairs
// show 6. The rate is 0.6 * 1 + 0.4 * 6 = 3.
#include "sampler/replay/rates.h"

#include "base/interval.h"
#include "profile/observed_path.h"
#include "sampler/replay/trip_tally.h"

#include <math.h>

enum { MIN_CENSUSES = 2 };
// A count that follows a guess holds only if so many censuses agree on it, within this ratio.
enum { MIN_GUESSING_CENSUSES = 3 };
static const double max_guessed_ratio = 1.1;
// The relative deviations of one imagined speed and one imagined census, which keep a few that
// agree from seeming exact.
static const double prior_of_speeds = 0.4, prior_of_censuses = 0.3;
// The error of taking the rate of long entries, or of their start, for the rest.
static const double short_entry_error = 0.12;
// Censuses follow samples, which favour long iterations. The others may be so many times shorter.
static const double census_margin = 10;
static const double min_coverage = 0.5, z95 = 1.96;

// By speeds

// In the order of time, and without the pairs that lie within a span. Page faults do no harm to a
// span, so pairs with those are taken only for want of any.
static struct lc_speeds merge(const struct lc_speeds *pairs, const struct lc_speeds *spans,
                              struct lc_arena *arena) {
  struct lc_speeds merged = {0};
  size_t next = 0;
  LC_EACH (span, *spans) {
    for (; next < pairs->count && pairs->items[next].from <= span->to; next++)
      if (pairs->items[next].from < span->from && !pairs->items[next].has_faults)
        LC_PUSH(arena, &merged, pairs->items[next]);
    LC_PUSH(arena, &merged, *span);
  }
  for (; next < pairs->count; next++)
    if (!spans->count || !pairs->items[next].has_faults)
      LC_PUSH(arena, &merged, pairs->items[next]);
  return merged;
}

// The trusted speeds of a loop within a stretch of its samples.
struct stretch {
  const struct lc_timed_loop *loop;
  double from, to;
  struct lc_speeds pairs, spans;
  double pair_bias; // what the pairs may be off by in common
};

static struct lc_speeds speeds_within(const struct stretch *stretch, const struct lc_speeds *speeds,
                                      struct lc_arena *arena) {
  struct lc_speeds within = {0};
  LC_EACH (speed, *speeds)
    if (speed->from >= stretch->from && speed->to <= stretch->to)
      LC_PUSH(arena, &within, *speed);
  return within;
}

// Iterations per second, by the pairs within a span and the nearest one on each side.
static double rate_of_pairs_around(const struct lc_speeds *pairs, const struct lc_speed *span) {
  double iterations = 0, seconds = 0;
  LC_EACH (pair, *pairs)
    if ((pair == &LC_LAST(*pairs) || pair[1].from >= span->from) &&
        (pair == pairs->items || pair[-1].from <= span->to)) {
      iterations += pair->iterations - 1;
      seconds += pair->seconds;
    }
  return iterations / seconds;
}

// The spans of a slow phase may vouch for those of a fast one, which reach across entries. The
// pairs of that time then show that the entry was over.
static void drop_outrun_spans(struct stretch *stretch) {
  size_t kept = 0;
  LC_EACH (span, stretch->spans)
    if (!(rate_of_pairs_around(&stretch->pairs, span) * span->seconds > span->left))
      stretch->spans.items[kept++] = *span;
  stretch->spans.count = kept;
}

// Where a stack cannot be unwound, the loop's time lacks that sample. Spans lack it too, so there
// it cancels.
static struct stretch stretch_of(const struct lc_timed_loop *loop, double from, double to,
                                 struct lc_arena *arena) {
  struct stretch stretch = {loop, from, .to = to};
  struct lc_speeds pairs = speeds_within(&stretch, &loop->pairs.speeds, arena);
  struct lc_speeds spans = speeds_within(&stretch, &loop->spans.speeds, arena);
  stretch.pairs = lc_speeds_trusted(&pairs, lc_timed_loop_max_rate(loop), arena);
  stretch.spans = lc_speeds_trusted(&spans, lc_timed_loop_max_rate(loop), arena);
  drop_outrun_spans(&stretch);
  double untrusted = 1 - (double)stretch.pairs.count / fmax((double)pairs.count, 1);
  stretch.pair_bias = short_entry_error * untrusted +
                      (double)loop->pair_losses / fmax((double)loop->pair_starts, 1);
  double iterations = 0;
  LC_EACH (pair, stretch.pairs)
    iterations += pair->iterations;
  if (iterations < (double)stretch.pairs.count && stretch.spans.count)
    stretch.pairs.count = 0; // they are too short for this loop
  return stretch;
}

static struct lc_inexact rate_of(const struct stretch *stretch) {
  LC_SCRATCH(scratch);
  double pair_seconds = 0;
  LC_EACH (pair, stretch->pairs)
    pair_seconds += pair->seconds / (double)stretch->pairs.count;
  struct lc_speeds speeds = merge(&stretch->pairs, &stretch->spans, &scratch);
  struct lc_ratio ratio = {0};
  double before = stretch->from, doubt = 0, iterations = 0;
  LC_EACH (speed, speeds) {
    double until = speed == &LC_LAST(speeds) ? stretch->to : (speed->to + speed[1].from) / 2;
    bool is_pair = speed->from == speed->to;
    // A short pair is unsure, and must not count as if it were long.
    double times = fmax(until - before, 1) / fmax(speed->seconds, is_pair ? pair_seconds : 0);
    lc_ratio_add(&ratio, times * speed->iterations, times * speed->seconds);
    doubt += is_pair ? times * speed->seconds * (speed->doubt + stretch->pair_bias) : 0;
    iterations += speed->iterations;
    before = until;
  }
  if (stretch->loop->is_recursive || !iterations)
    return lc_no_value;
  double chance = lc_ratio_error(&ratio, prior_of_speeds);
  // No speed starts in an entry's last iteration, which may be far longer than the others.
  const struct lc_timed_loop *loop = stretch->loop;
  double of_last = log1p(-(double)loop->last_positions / fmax(loop->positions, 1));
  double error = hypot(hypot(chance, 1 / iterations), hypot(doubt / ratio.x, of_last));
  return error < LC_MAX_RATE_ERROR ? (struct lc_inexact){ratio.y / ratio.x, error} : lc_no_value;
}

// A position knows only a loop's own instructions, so a counter that it misreads can pass for a
// speed. A census has those of the inner loops and calls too.
static bool is_impossible(const struct lc_timed_loop *loop, struct lc_inexact rate) {
  double shortest = INFINITY;
  for (size_t at = 0; at < loop->confirmed_censuses; at++)
    shortest = fmin(shortest, loop->censuses.items[at].length);
  return isfinite(shortest) && rate.value * shortest > census_margin * LC_MAX_INSN_RATE;
}

struct lc_inexact lc_timed_loop_rate(const struct lc_timed_loop *loop) {
  LC_SCRATCH(scratch);
  struct stretch whole = stretch_of(loop, 0, (double)loop->samples, &scratch);
  struct lc_inexact rate = rate_of(&whole);
  return is_impossible(loop, rate) ? lc_no_value : rate;
}

// A visit to a loop gains or loses about one sample by chance.
static struct lc_iteration_rate at_rate(const struct lc_timed_loop *loop, struct lc_inexact rate,
                                        double seconds) {
  double sampling = z95 * sqrt((double)loop->visits) / (double)loop->samples;
  return (struct lc_iteration_rate){.iterations = rate.value * seconds,
                                    .count_error = hypot(rate.error, sampling),
                                    .rate_error = rate.error,
                                    .timed_seconds = seconds};
}

// By drivers

// What a driver's censuses have of one loop.
struct counts {
  struct lc_ratio plain, weighted; // the latter by the inverse of a census's length
  struct lc_interval range;
  bool follows_guess;
};

static double add_count(struct counts *counts, const struct lc_census *census,
                        struct lc_loop_ref loop) {
  struct lc_census_entry entry = lc_census_entry_of(census, loop);
  counts->follows_guess |= entry.follows_guess;
  counts->range = (struct lc_interval){fmin(counts->range.low, entry.iterations),
                                       fmax(counts->range.high, entry.iterations)};
  lc_ratio_add(&counts->plain, entry.iterations, 1);
  lc_ratio_add(&counts->weighted, entry.iterations / census->length, 1 / census->length);
  return entry.iterations;
}

// Keeps the speeds that have a census, and turns them into speeds of the counted loop.
static void count_by_censuses(struct lc_speeds *speeds, const struct lc_timed_loop *driver,
                              struct lc_loop_ref loop, struct counts *counts) {
  size_t kept = 0;
  LC_EACH (speed, *speeds) {
    if (!speed->census || speed->census > driver->confirmed_censuses)
      continue;
    speed->iterations *= add_count(counts, &driver->censuses.items[speed->census - 1], loop);
    speeds->items[kept++] = *speed;
  }
  speeds->count = kept;
}

// Samples favour long iterations. If their neighbours are long too, a census should count by the
// inverse of its length, and else not. The difference between the two means is an error.
static struct lc_inexact mean_of(const struct counts *counts) {
  const struct lc_ratio *plain = &counts->plain, *weighted = &counts->weighted;
  if (plain->count < MIN_CENSUSES || !(plain->y > 0))
    return lc_no_value;
  if (counts->follows_guess && (plain->count < MIN_GUESSING_CENSUSES ||
                                counts->range.high > max_guessed_ratio * counts->range.low))
    return lc_no_value;
  double mean = plain->y / plain->x;
  return (struct lc_inexact){mean, lc_ratio_error(plain, prior_of_censuses) +
                                       fabs(log(weighted->y / weighted->x / mean))};
}

// Of the driver's samples, from a little before the loop's first to a little after its last.
static struct lc_interval stretch_around(const struct lc_driver_share *share) {
  double margin = (double)(share->last - share->first) / fmax((double)share->samples - 1, 1);
  return (struct lc_interval){fmax((double)share->first - margin, 0),
                              fmin((double)share->last + margin, (double)share->driver->samples)};
}

static double stretch_length(const struct lc_driver_share *share) {
  struct lc_interval stretch = stretch_around(share);
  return stretch.high - stretch.low;
}

// Only the stretch counts in which the loop had its samples. Where the driver's iterations differ,
// as a plane of a fine grid does from one of a coarse grid, its speeds differ as much. Each speed
// times its own census is then far steadier than either.
static struct lc_iteration_rate by_driver(const struct lc_driver_share *share,
                                          struct lc_loop_ref loop, double seconds_per_sample) {
  LC_SCRATCH(scratch);
  const struct lc_timed_loop *driver = share->driver;
  struct lc_interval around = stretch_around(share);
  struct stretch stretch = stretch_of(driver, around.low, around.high, &scratch);
  struct lc_inexact own = rate_of(&stretch);
  if (is_impossible(driver, own))
    return (struct lc_iteration_rate){.count_error = INFINITY};
  struct counts counts = {.range = {INFINITY, 0}};
  count_by_censuses(&stretch.pairs, driver, loop, &counts);
  count_by_censuses(&stretch.spans, driver, loop, &counts);
  struct lc_inexact each = mean_of(&counts), in_place = rate_of(&stretch);
  struct lc_inexact rate = {own.value * each.value, hypot(own.error, each.error)};
  if (each.value && in_place.error < rate.error)
    rate = in_place;
  return at_rate(driver, rate, (stretch.to - stretch.from) * seconds_per_sample);
}

// The loop's iterations are to those of another under the same driver as they are in the censuses.
// Both must run in each of those.
static struct lc_iteration_rate by_reference(const struct lc_driver_share *share,
                                             struct lc_loop_ref loop,
                                             const struct lc_timed_loop *reference,
                                             double seconds_per_sample) {
  const struct lc_timed_loop *driver = share->driver;
  const struct lc_driver_share *other = lc_driver_share_of(reference, driver);
  if (!other || !(reference->pairs.trusted + reference->spans.trusted))
    return (struct lc_iteration_rate){.count_error = INFINITY};
  struct counts own = {.range = {INFINITY, 0}}, others = own;
  for (size_t at = 0; at < driver->confirmed_censuses; at++) {
    add_count(&own, &driver->censuses.items[at], loop);
    add_count(&others, &driver->censuses.items[at], reference->loop);
  }
  struct lc_inexact a = mean_of(&own), b = mean_of(&others), rate = lc_timed_loop_rate(reference);
  if (!a.value || !b.value || !own.range.low || !others.range.low)
    return (struct lc_iteration_rate){.count_error = INFINITY};
  struct lc_iteration_rate sum = at_rate(reference, rate, 0);
  // It may have run for just a part of the time that the reference did.
  double part = stretch_length(share) / stretch_length(other);
  sum.iterations =
      rate.value * (double)other->samples * seconds_per_sample * part * a.value / b.value;
  sum.count_error = sum.rate_error = hypot(sum.count_error, fmax(a.error, b.error));
  sum.timed_seconds = stretch_length(share) * seconds_per_sample;
  return sum;
}

static struct lc_iteration_rate by_best_reference(const struct lc_driver_share *share,
                                                  struct lc_loop_ref loop,
                                                  double seconds_per_sample) {
  struct lc_iteration_rate best = {.count_error = INFINITY};
  LC_EACH (entry, share->driver->censuses.items[0].entries) {
    const struct lc_timed_loop *timed = entry->loop.function->timed;
    if (!timed)
      continue;
    struct lc_iteration_rate rate =
        by_reference(share, loop, &timed[entry->loop.loop], seconds_per_sample);
    if (rate.count_error < best.count_error)
      best = rate;
  }
  return best;
}

// Say two drivers give 3 and 5 million iterations, and have 80% of the loop's samples under them.
// The rest is taken to be as fast, which makes 10 million, and may be wrong by the 2 that were
// added.
static struct lc_iteration_rate by_drivers(const struct lc_timed_loop *loop,
                                           double seconds_per_sample) {
  struct lc_iteration_rate sum = {0};
  double covered = 0;
  LC_EACH (share, loop->drivers) {
    if (!share->driver->confirmed_censuses)
      continue;
    struct lc_iteration_rate rate = by_driver(share, loop->loop, seconds_per_sample);
    if (!(rate.count_error < LC_MAX_RATE_ERROR))
      rate = by_best_reference(share, loop->loop, seconds_per_sample);
    if (!(rate.count_error < LC_MAX_RATE_ERROR))
      continue;
    sum.iterations += rate.iterations;
    sum.count_error += rate.iterations * rate.count_error;
    sum.rate_error += rate.iterations * rate.rate_error;
    sum.timed_seconds += rate.timed_seconds;
    covered += (double)share->samples;
  }
  // Drivers that lie in each other count the same samples, which makes this more than 1.
  double coverage = covered / (double)loop->samples, missing = log(fmin(coverage, 1));
  if (!(coverage >= min_coverage))
    return (struct lc_iteration_rate){0};
  return (struct lc_iteration_rate){.iterations = sum.iterations / coverage,
                                    .count_error = hypot(sum.count_error / sum.iterations, missing),
                                    .rate_error = hypot(sum.rate_error / sum.iterations, missing),
                                    .timed_seconds = sum.timed_seconds / coverage};
}

// The choice

static struct lc_iteration_rate by_parent(struct lc_loop_ref loop,
                                          struct lc_iteration_rate parent) {
  struct lc_inexact each = lc_trip_tally_confirmed_per_parent(loop);
  parent.iterations *= each.value;
  parent.count_error = hypot(parent.count_error, each.error);
  parent.rate_error = hypot(parent.rate_error, each.error);
  return parent;
}

// Within the time that a rate is of, a loop's share of the samples is binomial.
static double total_error(struct lc_iteration_rate rate, double samples,
                          double seconds_per_sample) {
  double share = fmin(samples * seconds_per_sample / rate.timed_seconds, 1);
  double of_share = z95 * sqrt((1 - share) / fmax(samples, 1));
  return rate.iterations > 0 ? rate.count_error + hypot(rate.rate_error, of_share) : INFINITY;
}

struct finishing {
  const struct lc_replay_function *function;
  const struct lc_samples *samples;
  double seconds_per_sample;
  struct lc_iteration_rates *out;
};

// The profile also has the samples from before the function was decoded, and lacks those that a
// breakpoint disturbed. `scale` allows for that. The loop ran on during the latter, at a pace that
// is not known, so they add to the error of its count.
static void add_rates(const struct finishing *to, uint32_t index, struct lc_iteration_rate parent,
                      double scale) {
  const struct lc_cfg *cfg = &to->function->cfg;
  const struct lc_timed_loop *loop = &to->function->timed[index];
  if (!loop->samples)
    return;
  struct lc_iteration_rate ways[] = {
      at_rate(loop, lc_timed_loop_rate(loop), (double)loop->samples * to->seconds_per_sample),
      by_parent(loop->loop, parent), by_drivers(loop, to->seconds_per_sample)};
  struct lc_iteration_rate best = {0};
  double samples = (double)loop->own_samples, least = INFINITY;
  for (size_t at = 0; at < LC_COUNT_OF(ways); at++) {
    double error = total_error(ways[at], samples, to->seconds_per_sample);
    if (error < least) {
      least = error;
      best = ways[at];
    }
  }
  double seconds = lc_loop_seconds(to->samples, cfg, index);
  if (cfg->loops.items[index].parent == LC_NO_INDEX)
    scale = 1 + (seconds / to->seconds_per_sample - samples) / (double)loop->samples;
  if (best.iterations && seconds)
    LC_PUSH(to->function->owner->arena, to->out,
            {lc_header_address(cfg, index), scale * best.iterations, seconds,
             best.count_error - log(fmin(scale, 1)), best.rate_error,
             fmax(scale * best.timed_seconds, seconds)});
  LC_EACH (child, cfg->loops.items[index].children)
    add_rates(to, *child, best, scale);
}

void lc_rates_finish(const struct lc_replay_function *function, const struct lc_samples *samples,
                     double seconds_per_sample, struct lc_iteration_rates *out) {
  struct finishing to = {function, samples, seconds_per_sample, out};
  for (uint32_t loop = 0; function->timed && loop < function->cfg.loops.count; loop++)
    if (function->cfg.loops.items[loop].parent == LC_NO_INDEX)
      add_rates(&to, loop, (struct lc_iteration_rate){0}, 1);
}
