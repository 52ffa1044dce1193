// Speeds are taken most often at the start. A loop that is slower then must not seem slow throughout.
// The count lacks the time with a breakpoint armed, which is about a tenth.
//
// RUN: rm -rf %t && mkdir %t && cd %t && clang-19 -O2 -g -fopenmp -fno-unroll-loops %s -o paced
// RUN: loopcorr record -q --thorough -- ./paced > truth
// RUN: loopcorr loops paced --profile loopcorr.profile --cpu znver3 --json | %assert-json \
// RUN:   --argjson truth $(cat truth) '.source_loops | max_by(.samples) \
// RUN:   | .iterations > 0.7 * $truth and .iterations < 1.25 * $truth'
#include "../record/Inputs/spin.h"

#include <stdio.h>

enum { COUNT = 1 << 22, SIZE = 1 << 20 };
unsigned links[SIZE];
volatile unsigned last;

// It is slow while the links lead far away.
static long follow(void) {
#pragma omp parallel for num_threads(1) schedule(static)
  for (long step = 0; step < COUNT; step++)
    last = links[last];
  return COUNT;
}

int main(void) {
  long iterations = 0;
  for (unsigned at = 0; at < SIZE; at++)
    links[at] = (at * 1664525 + 1) % SIZE;
  FOR_MILLISECONDS(100) {
    iterations += follow();
  }
  links[last] = last;
  FOR_MILLISECONDS(700) {
    iterations += follow();
  }
  printf("%ld\n", iterations);
  return 0;
}
