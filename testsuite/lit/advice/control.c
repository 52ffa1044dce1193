// Calls, branches, and the work around the work.
//
// RUN: clang-19 -O3 -fopenmp -g -fplugin=%plugin -c %s -o %t.o
// RUN: %S/Inputs/findings %t.o --cpu znver3 | FileCheck %s
// RUN: gcc -O2 -fopenmp -g -c %s -o %t.o
// RUN: %S/Inputs/findings %t.o --cpu znver3 | FileCheck %s
__attribute__((noinline)) static float square(float x) {
  return x * x;
}

// CHECK: squares: call, ?: declare square `static inline __attribute__((always_inline))`
void squares(float *a, long n) {
  for (long i = 0; i < n; i++)
    a[i] = square(a[i]);
}

// CHECK: apply: call, ?: choose the function outside the loop
void apply(float *a, float (*function)(float), long n) {
  for (long i = 0; i < n; i++)
    a[i] = function(a[i]);
}

void report(long);

// CHECK: logs: nothing
void logs(long n) {
  for (long i = 0; i < n; i++)
    report(i);
}

// CHECK: tally: many-paths, up to {{.*}} It has 8 paths.
void tally(const int *kinds, volatile long *counts, long n) {
  for (long i = 0; i < n; i++) {
    if (kinds[i] & 1)
      counts[0] = i;
    if (kinds[i] & 2)
      counts[1] = i;
    if (kinds[i] & 4)
      counts[2] = i;
  }
}

// CHECK: hashed: scalar-integer, up to {{.*}} only work out addresses
void hashed(float *restrict a, const float *b, unsigned n, unsigned width, unsigned mask) {
  for (unsigned i = 0; i < n; i++)
    a[(i * i * width + 7 * i) & mask] = b[(i * width ^ i >> 3) & mask];
}

// Its divisions and its addresses are symptoms.
// CHECK: nest: collapsed-nest, up to {{[0-9.]+}}x: take `collapse` out
// CHECK-NOT: nest: {{integer-division|scalar-integer}}
void nest(double *restrict a, const double *b, int rows, int columns) {
#pragma omp parallel for collapse(2)
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      a[row * (columns + 2) + column] = b[row * (columns + 1) + column];
}

#define EIGHT(F, k) F(k##0) F(k##1) F(k##2) F(k##3) F(k##4) F(k##5) F(k##6) F(k##7)
#define ALL(F) EIGHT(F, 0) EIGHT(F, 01) EIGHT(F, 02)
#define DECLARE(k) long sum##k = sums[k];
#define ADD(k) sum##k += value >> (k % 7 + 1) ^ sum##k;
#define STORE(k) sums[k] = sum##k;
// CHECK: crowded: spills, up to {{.*}}: split it into loops
void crowded(long *restrict sums, const long *a, long n) {
  ALL(DECLARE)
  for (long i = 0; i < n; i++) {
    long value = a[i];
    ALL(ADD)
  }
  ALL(STORE)
}

// CHECK: merged: false-dependency, up to {{.*}} sqrtss waits for the old value
void merged(float *a, long n) {
  float root = 0;
  for (long i = 0; i < n; i++) {
    __asm__("sqrtss %1, %0" : "+x"(root) : "m"(a[i]));
    a[i] = root;
  }
}
