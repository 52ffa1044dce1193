// A callee's loop costs its caller the same, whether or not the callee is too large to follow.
// RUN: clang-19 -O2 -g -fno-vectorize -DCOPIES=1 -shared -fPIC %s -o %t.small.so
// RUN: clang-19 -O2 -g -fno-vectorize -DCOPIES=256 -shared -fPIC %s -o %t.large.so
// RUN: loopcorr diff %t.small.so %t.large.so --cpu znver3 --json --only repeat \
// RUN:   | %assert-json '.loops[] | .ratio > 0.95 and .ratio < 1.05'
#ifndef COPIES
#define COPIES 1
#endif

int counts[1024];

__attribute__((noinline)) static void triple(void) {
#pragma clang loop unroll_count(COPIES)
  for (int at = 0; at < 1024; at++)
    counts[at] = 3 * counts[at] + 1;
}

void repeat(int times) {
#pragma clang loop unroll(disable)
  for (int time = 0; time < times; time++)
    triple();
}
