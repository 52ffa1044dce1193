// Nests that the compiler rearranged.
//
// RUN: gcc -O3 -g -march=haswell -fopenmp -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 | FileCheck %s --check-prefix=GCC
// RUN: clang-19 -O2 -g -fopenmp -fplugin=%plugin -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 | FileCheck %s --check-prefix=CLANG

float grid[256][256], gain[256][256];

void by_columns(void) {
  // GCC:      nests.c:[[# @LINE + 3]] in by_columns: interchanged
  // GCC-NEXT: main 8 = 8 wide
  // GCC:      nests.c:[[# @LINE + 2]] in by_columns: interchanged
  for (int column = 0; column < 256; column++)
    for (int row = 1; row < 256; row++)
      grid[row][column] = grid[row - 1][column] + gain[row][column];
}

void collapsed(float *a, int rows, int columns) {
  // CLANG: nests.c:[[# @LINE + 3]] in collapsed{{.*}}collapsed
  // CLANG: nests.c:[[# @LINE + 3]] in collapsed{{.*}}collapsed
#pragma omp parallel for collapse(2)
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      a[row * 1000 + column] += 1;
}
