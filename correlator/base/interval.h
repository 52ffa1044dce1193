// From the least to the most that a figure can plausibly be.
#pragma once

struct lc_interval {
  double low, high;
};
