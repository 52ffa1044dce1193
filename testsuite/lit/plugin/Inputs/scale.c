#ifndef NAME
#define NAME scale
#endif
#ifndef REAL
#define REAL double
#endif

void NAME(REAL *restrict a, const REAL *restrict b, long n) {
  for (long i = 0; i < n; i++)
    a[i] = 3 * b[i];
}
