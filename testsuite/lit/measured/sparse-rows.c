// A census skips most rows of a sparse matrix, and so cannot count their elements. It still counts
// the rows, and their trip count gives the rest.
//
// RUN: rm -rf %t && mkdir %t && cd %t && clang-19 -O1 -g %s -o rows
// RUN: loopcorr record -q -- ./rows > steps
// RUN: loopcorr loops rows --profile loopcorr.profile --cpu znver3 --json > loops.json
#include "../record/Inputs/spin.h"

#include <stdio.h>

enum { ROWS = 2000, LENGTH = 20 };
int starts[ROWS + 1], repeats = 6;
double elements[ROWS * LENGTH], sums[ROWS];

// RUN: %assert-json --slurpfile steps steps '.source_loops[] | select(.source.line == %(line+5)) \
// RUN:   | .iterations / $steps[0] / 240000 | . > 0.7 and . < 1.3' loops.json
__attribute__((noinline)) void add_rows(void) {
  for (int row = 0; row < ROWS; row++) {
    double sum = 0;
    for (int at = starts[row]; at < starts[row + 1]; at++)
      sum += elements[at];
    sums[row] = sum;
  }
}

int main(void) {
  for (int row = 0; row <= ROWS; row++)
    starts[row] = row * LENGTH;
  int steps = 0;
  FOR_MILLISECONDS(600) {
    for (int again = 0; again < repeats; again++)
      add_rows();
    steps++;
  }
  printf("%d\n", steps);
  return 0;
}
