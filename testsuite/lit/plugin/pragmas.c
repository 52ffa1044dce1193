// Pragmas in every spelling, and whether the remarks alone show that each was honored.
// RUN: for version in 14 19 22; do \
// RUN:   clang-$version -O2 -g -w -fopenmp -fplugin=%plugin -c %s -o %t.o && \
// RUN:   %tools/dump-catalog %t.o pragmas.c | FileCheck %s || exit 1; done
// RUN: clang-19 -O2 -g -w -fplugin=%plugin -c %s -o %t.o
// RUN: %tools/dump-catalog %t.o pragmas.c | FileCheck %s --check-prefix=SERIAL

#define PRAGMA(text) _Pragma(#text)
#define COUNT 4
#define EACH(i, n) _Pragma("unroll 2") for (int i = 0; i < (n); i++)
void unseen(int);

void spellings(int n) {
  // CHECK: loop pragmas.c:[[@LINE+3]]
  // CHECK-NEXT: #pragma unroll 4: yes
#pragma unroll COUNT
  for (int i = 0; i < n; i++)
    unseen(i);
  // CHECK: loop pragmas.c:[[@LINE+2]]
  // CHECK-NEXT: #pragma unroll 2: yes
  EACH(i, n) unseen(i);
  // CHECK: loop pragmas.c:[[@LINE+3]]
  // CHECK-NEXT: #pragma clang loop vectorize(enable): no
  PRAGMA(clang loop vectorize(enable))
  for (int i = 0; i < n; i++)
    unseen(i);
  // CHECK: loop pragmas.c:[[@LINE+8]]
  // CHECK-NEXT: #pragma GCC ivdep: no
  // CHECK-NOT: #pragma unroll 7
#ifdef NEVER
#pragma unroll 7
#else
#pragma GCC ivdep
#endif
  for (int i = 0; i < n; i++)
    unseen(i);
}

void openmp(float *a, int n) {
  // CHECK: loop pragmas.c:[[@LINE+9]] shared
  // CHECK-NEXT: #pragma omp parallel for simd simdlen(8): yes
  // CHECK: loop-vectorize Vectorized in {{.*}}omp_outlined{{.*}} (8
  // SERIAL: #pragma omp parallel for simd simdlen(8): no
  // SERIAL: was ignored: the unit was built without -fopenmp
  // clang-format off
#pragma omp parallel for simd \
    simdlen(8)
  // clang-format on
  for (int i = 0; i < n; i++)
    a[i] *= 2;
#ifdef _OPENMP
  // CHECK: loop pragmas.c:[[@LINE+2]] step=3
  // SERIAL-NOT: step=3
  for (int i = 0; i < n; i += 3)
    a[i] = 0;
#endif
}
