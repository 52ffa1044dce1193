// Student's t distribution.
#pragma once

// The t that leaves 0.5% above it, for a 99% interval; infinite under one degree of freedom.
double lc_student_t99(double freedom);
// The t that leaves this much in both tails together. The degrees of freedom must be even.
double lc_student_t(unsigned freedom, double tails);
