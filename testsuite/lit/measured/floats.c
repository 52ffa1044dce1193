// Replays compute with floats where branches and addresses depend on them.
//
// REQUIRES: breakpoints
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: gcc -O2 -g -fno-tree-vectorize %s -o kernels && loopcorr record -q --thorough -- ./kernels
// RUN: loopcorr loops kernels --profile loopcorr.profile --cpu znver3 --json > loops.json
// DEFINE: %{line} =
// DEFINE: %{loop} = .source_loops[] | select(.source.line == %{line})
#include "../record/Inputs/spin.h"

#include <stdlib.h>

#define KERNEL __attribute__((noipa)) void
enum { SIZE = 1 << 14, BINS = 1 << 20 };

double draws[SIZE], values[SIZE], limit = 1000;
long bins[BINS], steps;

// REDEFINE: %{line} = 22
// RUN: %assert-json '%{loop}.account | .complete and .working_set_bytes > 4e6' loops.json
KERNEL histogram(void) {
  for (int at = 0; at < SIZE; at++)
    bins[(long)(draws[at] * BINS)]++;
}

// The second branch follows from the first, which a breakpoint on each alone would not show.
// REDEFINE: %{line} = 30
// RUN: %assert-json '%{loop}.account.mispredictions | . > 0.2 and . < 0.6' loops.json
KERNEL twice(void) {
  for (int at = 0; at < SIZE; at++) {
    if (draws[at] < 0.5)
      values[steps++ % SIZE] = 1;
    __asm__ volatile("" ::: "memory");
    if (draws[at] > 0.5)
      bins[steps++ % SIZE] = 1;
  }
}

// By the time that a replay reads them, the values have converged. That must not pass for a count.
// REDEFINE: %{line} = 44
// RUN: %assert-json '%{loop} | .trip_count_basis != "counted" and (.trip_count // 10) > 7' loops.json
KERNEL converge(void) {
  for (int at = 0; at < SIZE; at++)
    do
      values[at] *= 2;
    while (values[at] < limit);
}

int main(void) {
  for (int at = 0; at < SIZE; at++)
    draws[at] = drand48();
  FOR_MILLISECONDS(150) {
    histogram();
  }
  FOR_MILLISECONDS(150) {
    twice();
  }
  FOR_MILLISECONDS(300) {
    for (int at = 0; at < SIZE; at++)
      values[at] = 1;
    converge();
  }
  return 0;
}
