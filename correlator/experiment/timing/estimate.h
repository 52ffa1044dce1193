// The ratio of two variants' times, from rounds in which both ran. A shared machine slows down in
// spells, which mostly hit both runs of a round alike, so each round gives one ratio.
#pragma once

#include "base/verdict.h"

#include <stdbool.h>
#include <stddef.h>

enum { LC_CONFIDENCE_PERCENT = 99 };
// Where placement is varied, round r runs layout r % LC_LAYOUTS, and layout l puts the code at the
// offset l % LC_OFFSETS among the quarters of a cache line.
enum { LC_OFFSETS = 4, LC_LAYOUTS = 3 * LC_OFFSETS };

// How a timing is made and judged. All zeros is the default.
struct lc_timing_design {
  double threshold;   // the change that matters, in percent
  bool varies_layout; // the rounds are then a multiple of LC_LAYOUTS
  // This estimate's part of the 1% chance of error, where several are judged; by default all of it.
  double error_share;
};

// Ratios are second / first.
struct lc_estimate {
  double ratio;      // a trimmed geometric mean over the rounds
  double low, high;  // its confidence interval; from 0 to infinity if there is one round
  double fastest;    // of each variant's fastest run, which load disturbs least
  double seconds[2]; // means over the same rounds as the ratio
  struct lc_timing_design design;
  double offset_seconds[2][LC_OFFSETS]; // of the fastest runs; 0 unless the layout varies
};

// In percent.
double lc_timing_threshold(struct lc_timing_design design);
// Whether the threshold is under the default.
bool lc_timing_is_fine(struct lc_timing_design design);
// The least change that an interval must leave, as a fraction: a fifth of the threshold.
double lc_timing_margin(struct lc_timing_design design);
// The verdict on a ratio that is free of noise.
enum lc_verdict lc_timing_verdict_of(struct lc_timing_design design, double ratio);

// The times must be positive, and there must be a round.
struct lc_estimate lc_estimate_ratio(const double *first, const double *second, size_t count,
                                     struct lc_timing_design design);
// Unknown if noise hides the answer.
enum lc_verdict lc_estimate_verdict(const struct lc_estimate *estimate);
// Whether the second is clearly slower, by more than this ratio.
bool lc_estimate_exceeds(const struct lc_estimate *estimate, double limit);
// Whether the interval rules out any large change.
bool lc_estimate_is_near_one(const struct lc_estimate *estimate);
// Whether more rounds could hardly change the verdict.
bool lc_estimate_is_settled(const struct lc_estimate *estimate);
// A variant's time at its worst offset over that at its best; NaN unless the layout varies.
double lc_estimate_spread(const struct lc_estimate *estimate, size_t variant);
