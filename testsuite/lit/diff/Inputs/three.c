// From -O3 to -O2, GCC leaves the first two loops scalar and the last as it was.

void blend(float *restrict out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = 3 * a[i] + b[i];
}

void halve(double *restrict out, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] / b[i];
}

double decay(const double *x, int n) {
  double level = 0;
  for (int i = 0; i < n; i++)
    level = level / 3 + x[i];
  return level;
}
