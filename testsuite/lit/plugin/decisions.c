// The optimizer's decisions reach their loops, those without a remark too.
// RUN: for version in 14 19 22; do \
// RUN:   clang-$version -O3 -g -march=haswell -fplugin=%plugin -c %s -o %t.o && \
// RUN:   %tools/dump-catalog %t.o decisions.c | FileCheck %s || exit 1; done
void unseen(int);

void may_overlap(float *a, const float *b, long n) {
  // CHECK-LABEL: loop decisions.c:10
  // CHECK-DAG: loop-vectorize Vectorized in may_overlap (8 4 0)
  for (long i = 0; i < n; i++) // CHECK-DAG: loop-versioning Versioned
    a[i] = b[i] + 1;
}

void apart(float *restrict a, const float *b, long n) {
  // CHECK-LABEL: loop decisions.c:17
  // CHECK-NOT: Versioned
  for (long i = 0; i < n; i++)
    a[i] = b[i] + 1;
}

static void report(int i) {
  unseen(i);
}

void calls(int n) {
  // CHECK-LABEL: loop decisions.c:28
  // CHECK-DAG: inline Inlined in calls {{.*}}'report' inlined
  for (int i = 0; i < n; i++) // CHECK-DAG: loop not vectorized: call instruction
    report(i);
}

void vanishing(int *a, int n) {
  // CHECK-LABEL: loop decisions.c:35
  // CHECK-NEXT: loop-idiom {{.*}}memset
  for (int i = 0; i < n; i++) // CHECK-NOT: loop-delete
    a[i] = 0;
  // CHECK-LABEL: loop decisions.c:39
  // CHECK: loop-unroll FullyUnrolled in vanishing (0 0 3)
  for (int i = 0; i < 3; i++)
    unseen(i);
}

void unswitched(float *restrict a, long n, int mode) {
  // CHECK-LABEL: loop decisions.c:46
  // CHECK: simple-loop-unswitch Unswitched
  for (long i = 0; i < n; i++)
    if (mode)
      a[i] *= 3;
    else
      a[i + n] += 1;
}
