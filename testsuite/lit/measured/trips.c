// Trip counts, versions and paths, as a run of the unchanged program shows them.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} = -g -ffast-math %s -lm
// RUN: clang-19 -O3 %{flags} -o clang && loopcorr record --thorough -o clang.profile -- ./clang
// RUN: gcc -O3 %{flags} -o gcc && loopcorr record --thorough -o gcc.profile -- ./gcc
// RUN: for cc in clang gcc; do \
// RUN:   loopcorr loops $cc --profile $cc.profile --cpu znver3 --json | jq -r -f %S/Inputs/trips.jq | FileCheck %s || exit; \
// RUN: done
//
// The text opens with the share of the run and the trip count.
// RUN: loopcorr explain clang:sum_rows --profile clang.profile --cpu znver3 | FileCheck %s --check-prefix TEXT
// TEXT: It takes {{[0-9.]+}}% of the run, with {{1[0-9](\.[0-9])?}} iterations per entry on average
// TEXT: In the run
// TEXT: trip counts 3 in {{7[0-9]}}%, 39 in {{2[0-9]}}%
//
// A branch on floating-point data is seen too.
// RUN: %if breakpoints %{ loopcorr explain gcc:clamp --profile gcc.profile --cpu znver3 --json \
// RUN:   | %assert-json '[.loops[0].paths[].weight] | max > 0.65 and max < 0.95' %}
//
// RUN: loopcorr record --no-trip-counts -o plain.profile -- ./gcc quickly
// RUN: %assert-json '.trip_counts == false and ([.modules[] | .passages + .branches] | add) == []' plain.profile
#include "../record/Inputs/spin.h"

#include <stdlib.h>

#define KERNEL __attribute__((noinline)) void
enum { ROWS = 1000, SIZE = 1 << 14 };

double in[SIZE], out[SIZE], draws[SIZE];
int starts[ROWS + 1], keys[SIZE];
long found;

// One row in four is long. The main loop, its tails and straight-line code all count.
// CHECK: [[#@LINE+4]] counted 3:7{{[0-9]}} 39:2{{[0-9]}} fallback:0{{$}}
KERNEL sum_rows(void) {
  for (int row = 0; row < ROWS; row++) {
    double sum = 0;
    for (int at = starts[row]; at < starts[row + 1]; at++)
      sum += in[at];
    out[row] = sum;
  }
}

// CHECK: [[#@LINE+2]] counted 1001:100 fallback:0{{$}}
KERNEL apart(double *to, const double *from, long count) {
  for (long at = 0; at < count; at++)
    to[at] = from[at] * 0.5;
}

// CHECK: [[#@LINE+2]] counted 1001:100 fallback:{{100|9[0-9]}}{{$}}
KERNEL overlapping(double *to, const double *from, long count) {
  for (long at = 0; at < count; at++)
    to[at] = from[at] * 0.5 + 1;
}

// The test that ends a search may count as an iteration.
// CHECK: [[#@LINE+2]] counted {{77|78}}:100
KERNEL search(int key) {
  for (found = 0; keys[found] != key; found++) {
  }
}

// CHECK: [[#@LINE+2]] counted 5000:100
KERNEL clamp(long count) {
  for (long at = 0; at < count; at++)
    if (draws[at] > 0.8)
      out[found++ % ROWS] = 1 / draws[at];
}

#define RUN(call)                                                                                  \
  FOR_MILLISECONDS(argc > 1 ? 10 : 100)                                                            \
  for (int pass = 0; pass < 500; pass++)                                                           \
  call

int main(int argc, char **argv) {
  (void)argv;
  for (int row = 0; row < ROWS; row++)
    starts[row + 1] = starts[row] + (row % 4 ? 3 : 39);
  for (int at = 0; at < SIZE; at++) {
    keys[at] = at;
    draws[at] = drand48();
  }
  // The compiler must not know these.
  static double *volatile to = out, *volatile from = in;
  static volatile int count = 1001, key = 77, length = 5000;
  RUN(sum_rows());
  RUN(apart(to, from, count));
  RUN(overlapping(to + 1, to, count));
  RUN(search(key));
  RUN(clamp(length));
  return 0;
}
