// The ratio estimator of survey sampling: the sum of y over the sum of x, with its error.
#pragma once

#include <math.h>

struct lc_inexact {
  double value, error; // the latter is relative, and infinite if there is no value
};

static const struct lc_inexact lc_no_value = {0, INFINITY};

// All zeros is empty.
struct lc_ratio {
  double count, x, y, xx, xy, yy;
};

// One independent observation.
void lc_ratio_add(struct lc_ratio *ratio, double y, double x);
// Half of its 95% interval, as a share of it. One more observation is imagined, which may be off by
// the share `prior`.
double lc_ratio_error(const struct lc_ratio *ratio, double prior);
