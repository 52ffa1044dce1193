// The ratio of two variants' times, from rounds in which both ran. A shared machine slows down in
// spells, which mostly hit both runs of a round alike, so each round gives one ratio.
#pragma once

#include "base/verdict.h"

#include <stdbool.h>
#include <stddef.h>

enum { LC_CONFIDENCE_PERCENT = 99 };

// Ratios are second / first.
struct lc_estimate {
  double ratio;      // a trimmed geometric mean over the rounds
  double low, high;  // its confidence interval; from 0 to infinity if there is one round
  double fastest;    // of each variant's fastest run, which load disturbs least
  double seconds[2]; // means over the same rounds as the ratio
};

// The times must be positive, and there must be a round.
struct lc_estimate lc_estimate_ratio(const double *first, const double *second, size_t count);
// Unknown if noise hides the answer.
enum lc_verdict lc_estimate_verdict(const struct lc_estimate *estimate);
// Whether the second is clearly slower, by more than this ratio.
bool lc_estimate_exceeds(const struct lc_estimate *estimate, double limit);
// Whether the interval rules out any large change.
bool lc_estimate_is_near_one(const struct lc_estimate *estimate);
// Whether more rounds could hardly change the verdict.
bool lc_estimate_is_settled(const struct lc_estimate *estimate);
