#include "base/verdict.h"

#include <math.h>

// The limit for a gain is the reciprocal of that for a loss, so that swapping the builds mirrors
// the verdict. A ratio that is on the limit but for rounding, as 21/20 is, is within it.
enum lc_verdict lc_verdict_within(double ratio, double percent) {
  double max_same = 1 + percent / 100 + 1e-9;
  if (isnan(ratio))
    return LC_VERDICT_UNKNOWN;
  if (fmax(ratio, 1 / ratio) < max_same)
    return LC_VERDICT_SAME;
  return ratio > 1 ? LC_VERDICT_SLOWER : LC_VERDICT_FASTER;
}

enum lc_verdict lc_verdict_of(double ratio) {
  return lc_verdict_within(ratio, LC_DEFAULT_THRESHOLD);
}

const char *lc_verdict_name(enum lc_verdict verdict) {
  static const char *const names[] = {"slower", "unknown", "faster", "same"};
  return names[verdict];
}
