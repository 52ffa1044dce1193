// Jacobi sweeps over a sparse matrix with 27 entries a row, as from a stencil on a 3-D grid.
//
//   smooth [ENTRIES_PER_ROW]
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 2000, MOST_PER_ROW = 200, ENTRIES_TO_VISIT = 1000000000 };

static long row_start[ROWS + 1], column[ROWS * MOST_PER_ROW];
static double value[ROWS * MOST_PER_ROW], first[ROWS], second[ROWS];

__attribute__((noinline)) static void smooth(const double *old, double *new) {
#pragma omp parallel for schedule(static)
  for (long row = 0; row < ROWS; row++) {
    double residual = 1;
    for (long at = row_start[row]; at < row_start[row + 1]; at++)
      residual -= value[at] * old[column[at]];
    new[row] = old[row] + 0.5 * residual;
  }
}

int main(int argc, char **argv) {
  long per_row = argc > 1 ? strtol(argv[1], NULL, 10) : 27;
  if (per_row < 1 || per_row > MOST_PER_ROW) {
    fprintf(stderr, "a row has 1 to %d entries\n", MOST_PER_ROW);
    return 2;
  }
  for (long row = 0; row <= ROWS; row++)
    row_start[row] = row * per_row;
  for (long at = 0; at < ROWS * per_row; at++) {
    column[at] = (at / per_row + at % per_row * 13) % ROWS;
    value[at] = at % per_row ? -0.5 / (double)per_row : 1;
  }
  for (long sweep = 0; sweep < ENTRIES_TO_VISIT / (ROWS * per_row); sweep += 2) {
    smooth(first, second);
    smooth(second, first);
  }
  printf("%.6f\n", first[0]);
  return 0;
}
