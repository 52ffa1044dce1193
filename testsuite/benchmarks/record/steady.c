// Work for two threads that gives the recorder all it can do: short rows, a branch on
// floating-point data and an OpenMP loop. A chain of divisions sets its speed, so that its time
// varies little with what else the machine runs.
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 400000, SWEEPS = 600 };
double draws[ROWS], kept[ROWS];
int lengths[ROWS];

int main(void) {
  for (int row = 0; row < ROWS; row++) {
    draws[row] = drand48();
    lengths[row] = 4 + row % 3;
  }
  double total = 0;
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp parallel for num_threads(2) reduction(+ : total)
    for (int row = 0; row < ROWS; row++) {
      for (int step = 0; step < lengths[row]; step++)
        total = draws[row] / (1 + total) / 3;
      if (draws[row] > 0.9)
        kept[row] = total;
    }
  }
  printf("%g\n", total);
  return 0;
}
