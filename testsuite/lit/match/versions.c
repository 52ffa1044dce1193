// A vectorized loop's copies get their roles from the checks between them.
//
// RUN: clang-19 -O3 -g -march=haswell -fplugin=%plugin -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 | FileCheck %s
// RUN: loopcorr explain %t.o:may_alias --cpu znver3 | FileCheck %s --check-prefix=ALIAS
// RUN: loopcorr explain %t.o:strided --cpu znver3 | FileCheck %s --check-prefix=STRIDE

// CHECK:      versions.c:[[# @LINE + 6]] in may_alias: multi-versioned
// CHECK-NEXT: main 16 = 4 wide x 4
// CHECK-DAG:  peel, tail 1
// CHECK-DAG:  tail, fallback 8
// ALIAS: runs the bulk when arrays overlap (checked at 0x
void may_alias(double *a, const double *b, long n) {
  for (long i = 0; i < n; i++)
    a[i] += 2 * b[i];
}

// CHECK:      versions.c:[[# @LINE + 4]] in cannot_alias{{$}}
// CHECK-NEXT: main 16 = 4 wide x 4
// CHECK-NEXT: {{[0-9] +}}tail 1
void cannot_alias(double *restrict a, const double *b, long n) {
  for (long i = 0; i < n; i++)
    a[i] += 2 * b[i];
}

// STRIDE: runs the bulk when a stride is not 1
void strided(float *restrict a, const float *b, long n, long s) {
  for (long i = 0; i < n; i++)
    a[i] = 2 * b[i * s];
}

// CHECK:     versions.c:[[# @LINE + 3]] in unswitched: multi-versioned, unswitched
// CHECK-NOT: fallback
void unswitched(float *restrict a, const float *b, long n, int scales) {
  for (long i = 0; i < n; i++) {
    if (scales)
      a[i] *= 2;
    else
      a[i] = b[i] + 1;
  }
}

// CHECK: versions.c:[[# @LINE + 3]] in cloned.avx2{{.*}}: multi-versioned, cloned
// CHECK: versions.c:[[# @LINE + 2]] in cloned.default{{.*}}: multi-versioned, cloned
__attribute__((target_clones("avx2", "default"))) void cloned(float *a, long n) {
  for (long i = 0; i < n; i++)
    a[i] *= 3;
}
