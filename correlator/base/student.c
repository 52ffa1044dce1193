// The quantile comes from a table up to 9 degrees of freedom, and from a fitted hyperbola above. At
// 20 degrees the hyperbola gives 2.576 + 4.92 / 18.3 = 2.845, as the textbooks' tables do.
#include "base/student.h"

#include <math.h>

enum { LAST_TABULATED = 9 };

static double at_whole(double freedom) {
  static const double few[] = {INFINITY, 63.66, 9.92, 5.84, 4.60, 4.03, 3.71, 3.50, 3.36, 3.25};
  return freedom <= LAST_TABULATED ? few[(int)freedom] : 2.576 + 4.92 / (freedom - 1.7);
}

// Between whole numbers, the logarithm of t is close to linear in 1 / freedom.
double lc_student_t99(double freedom) {
  if (!(freedom >= 1))
    return INFINITY;
  double below = floor(freedom);
  if (freedom == below || below > LAST_TABULATED)
    return at_whole(freedom);
  double share = (freedom - below) * (below + 1) / freedom;
  return at_whole(below) * pow(at_whole(below + 1) / at_whole(below), share);
}

// With t = sqrt(freedom) * tan(angle), the chance within -t and t is a finite series:
// sin * (1 + 1/2 cos^2 + 3/8 cos^4 + ...), with freedom / 2 terms. It is inverted by bisection.
double lc_student_t(unsigned freedom, double tails) {
  double low = 0, high = M_PI / 2;
  while (high - low > 1e-7) {
    double angle = (low + high) / 2, term = sin(angle), within = 0;
    for (unsigned k = 2; k <= freedom; k += 2) {
      within += term;
      term *= pow(cos(angle), 2) * (k - 1) / k;
    }
    if (within < 1 - tails)
      low = angle;
    else
      high = angle;
  }
  return sqrt(freedom) * tan(low);
}
