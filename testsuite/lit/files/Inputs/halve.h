static inline void halve(long n, double *restrict values) {
  for (long i = 0; i < n; i++)
    values[i] *= 0.5;
}
