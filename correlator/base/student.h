// Student's t distribution.
#pragma once

// The t that leaves 0.5% above it, for a 99% interval; infinite under one degree of freedom.
double lc_student_t99(double freedom);
