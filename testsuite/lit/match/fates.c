// A source loop that left no binary loop still has an answer, with the record or without.
//
// RUN: clang-19 -O3 -g -fplugin=%plugin -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 | FileCheck %s
// RUN: gcc -O3 -g -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 | FileCheck %s
// RUN: loopcorr explain %t.o:fates.c:14 --cpu znver3 --json | jq -c '.source_loops[] | [.fate, .library_call]' | FileCheck %s --check-prefix=CALL
// RUN: loopcorr explain %t.o:unused_sum --cpu znver3 | FileCheck %s --check-prefix=GONE

// CALL: ["libcall","memset"]
// GONE: was deleted
void clear(int *a, int n) {
  // CHECK: fates.c:[[# @LINE + 1]] in clear became a call to memset
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

void scale_three(double *a, double by) {
  // CHECK: fates.c:[[# @LINE + 1]] in scale_three was fully unrolled
  for (int i = 0; i < 3; i++)
    a[i] *= by;
}

unsigned stir(unsigned hash) {
  // CHECK: fates.c:[[# @LINE + 1]] in stir was fully unrolled
  for (int round = 0; round < 6; round++)
    hash = (hash ^ hash >> 7) * 0x9e3779b1;
  return hash;
}

int unused_sum(int n) {
  int sum = 0;
  // CHECK: fates.c:[[# @LINE + 1]] in unused_sum was deleted
  for (int i = 0; i < n; i++)
    sum += i;
  (void)sum;
  return n;
}
