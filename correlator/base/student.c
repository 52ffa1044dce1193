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
