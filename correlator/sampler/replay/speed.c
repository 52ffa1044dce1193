// Two samples in different entries to a loop show too little progress, as a wheel does under a
// stroboscope. Speeds are trusted if they pass either of two significance tests.
//
// The test of limits needs only a few. A speed's limit is the rate that would have ended the entry
// before the second sample. If entries were shorter than the gaps, a speed would be anywhere below
// its limit. Say the highest limits are 9, 8, 7, 6 and 1 iterations per nanosecond, and the first
// four all show from 1 to 2. There are two such bands up to 2, so by chance that happens once in 9
// * 8 * 7 * 6 / 2 = 1512 times. Those four are trusted. Two samples may well fall at nearly the
// same place of different entries, which looks like a very slow loop with a very high limit. So no
// speed counts for much, unless no core could have reached its limit.
//
// The sign test needs neither limits nor speeds that are alike. Samples in different entries go
// backwards as often as forwards. So if hardly any go backwards, all the others are trusted.
#include "sampler/replay/speed.h"

#include "base/interval.h"

#include <math.h>

// A limit must be so many times the fastest speed.
static const double margin = 1.25;
// Natural logarithms of odds: what a test asks for, the most that a speed gives, and what an entry
// that has ended too soon counts against.
static const double min_evidence = 7, max_evidence = 3, contradiction = 1.5;
// Speeds are never taken to agree more closely than by this share of the fastest.
static const double min_band = 0.25;
// So many must have gone forwards, and so many more for each that has not.
enum { MIN_RISES = 8, RISES_PER_FALL = 5 };
// Gaps that are all alike could keep step with the entries. They must differ by this factor, or by
// so many seconds.
static const double min_gap_ratio = 2.5, min_gap_spread = 2e-3;

static bool has_advanced(const struct lc_speed *speed) {
  return speed->outcome == LC_HAS_ADVANCED;
}

// A count between two samples may be off by one.
static double limit_of(const struct lc_speed *speed) {
  return (speed->left - 1) / speed->gap;
}

static int compare_limits(const void *left, const void *right) {
  return LC_COMPARE(limit_of(right), limit_of(left));
}

// Of the speeds that have advanced, with descending limits, until the limits come near them.
static struct lc_interval range_of(const struct lc_speeds *speeds) {
  struct lc_interval range = {INFINITY, 0};
  double iterations = 0, seconds = 0;
  LC_EACH (speed, *speeds) {
    if (!has_advanced(speed) || limit_of(speed) < margin * range.high)
      continue;
    iterations += speed->iterations;
    seconds += speed->gap;
    range.low = fmin(range.low, (speed->iterations + 1) / speed->gap);
    range.high = fmax(range.high, fmax((speed->iterations - 1) / speed->gap, iterations / seconds));
  }
  return range;
}

static double evidence_of(const struct lc_speed *speed, double band, double max_rate) {
  if (!has_advanced(speed))
    return -contradiction;
  if (limit_of(speed) >= max_rate)
    return min_evidence + max_evidence;
  return fmin(log(speed->left / (band * speed->gap + 2)), max_evidence);
}

// The lowest limit to trust; NaN if there is none.
static double lowest_limit(const struct lc_speeds *speeds, double max_rate) {
  LC_SCRATCH(scratch);
  struct lc_speeds limited = {0};
  LC_EACH (speed, *speeds)
    if (!speed->is_open)
      LC_PUSH(&scratch, &limited, *speed);
  LC_SORT(limited, compare_limits);
  struct lc_interval range = range_of(&limited);
  if (!range.high)
    return NAN;
  double lowest = fmin(margin * range.high, max_rate);
  double band = fmax(range.high - range.low, min_band * range.high);
  double evidence = log(band / range.high), balance = 0;
  LC_EACH (speed, limited)
    if (limit_of(speed) >= lowest) {
      evidence += evidence_of(speed, band, max_rate);
      balance += has_advanced(speed) ? 1 : 1 - RISES_PER_FALL;
    }
  return evidence >= min_evidence && balance >= 0 ? lowest : NAN;
}

static bool passes_sign_test(const struct lc_speeds *speeds) {
  size_t rises = 0, falls = 0;
  struct lc_interval gaps = {INFINITY, 0};
  LC_EACH (speed, *speeds) {
    falls += speed->outcome == LC_HAS_RESTARTED;
    if (has_advanced(speed) && speed->iterations) {
      rises++;
      gaps = (struct lc_interval){fmin(gaps.low, speed->gap), fmax(gaps.high, speed->gap)};
    }
  }
  return rises >= MIN_RISES + RISES_PER_FALL * falls &&
         (gaps.high >= min_gap_ratio * gaps.low || gaps.high - gaps.low >= min_gap_spread);
}

static bool is_above(const struct lc_speed *speed, double lowest) {
  return !speed->is_open && limit_of(speed) >= lowest;
}

// Whether the nearest speed on that side whose entry should have lasted has found it over. The loop
// was then faster for a time than the test of limits takes it to be.
static bool has_restart_beside(const struct lc_speeds *speeds, const struct lc_speed *speed,
                               int side, double lowest) {
  for (size_t at = (size_t)(speed - speeds->items + side); at < speeds->count; at += (size_t)side)
    if (is_above(&speeds->items[at], lowest))
      return speeds->items[at].outcome == LC_HAS_RESTARTED;
  return false;
}

static bool is_within_limit(const struct lc_speeds *speeds, const struct lc_speed *speed,
                            double lowest) {
  return is_above(speed, lowest) && !has_restart_beside(speeds, speed, -1, lowest) &&
         !has_restart_beside(speeds, speed, 1, lowest);
}

struct lc_speeds lc_speeds_trusted(const struct lc_speeds *speeds, double max_rate,
                                   struct lc_arena *arena) {
  struct lc_speeds trusted = {0};
  bool trusts_all = passes_sign_test(speeds);
  double lowest = trusts_all ? 0 : lowest_limit(speeds, max_rate);
  LC_EACH (speed, *speeds)
    if (has_advanced(speed) && (trusts_all || is_within_limit(speeds, speed, lowest)))
      LC_PUSH(arena, &trusted, *speed);
  return trusted;
}
