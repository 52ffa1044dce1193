// A loop that works out its indices by division, or whose rows differ in length, still has strides.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang-19 -O3 -march=x86-64-v4 -mprefer-vector-width=512 -fopenmp-simd -mno-red-zone -shared -fpic -nostdlib %s -o kernels.so
// RUN: %tools/replay nest $PWD/kernels.so 0 grid tiles ragged | FileCheck %s --match-full-lines

// Its counters are in a vector, which a sample lacks, so the trace starts from the loop's entry.
// That is at row 3 and column 10 of 37 rows of 640. Each gather has eight lanes, and the one that
// starts again in each row hardly moves in the mean.
// CHECK:      grid: 2960 iterations
// CHECK-NEXT: 8 at 4000080 by 2 0
// CHECK-NEXT: 8 at 2015440 by 64 0
// CHECK-NEXT: 8 at 15440 by 64 0
void grid(double *table, const int *index, int n, int k) {
  int top = index[0], left = index[1];
  long pitch = 10L * n;
#pragma omp simd collapse(2)
  for (int row = top; row < top + k; row++)
    for (int column = left; column < left + 10 * n; column++)
      table[row * pitch + column] = table[250000 + row * pitch + column] + table[500000 + column];
}

// Tiles of 8 by 8 follow each other by 64 bytes, although they are 512 apart in the mean.
// CHECK:      tiles: {{[0-9]+}} iterations
// CHECK-NEXT: 1 at {{[0-9]+}} by 4096 64
void tiles(double *table, const int *index, int n, int k) {
#pragma clang loop unroll(disable)
  for (int tile = 0; tile < n * k; tile++)
#pragma clang loop unroll(disable) vectorize(disable)
    for (long row = 0; row < 8; row++)
      table[(tile / n * 8 + row) * 8 * n + tile % n * 8] += 1;
}

// The rows are 448 or 512 bytes long. Their mean stride must keep each of them on a line.
// CHECK:      ragged: {{[0-9]+}} iterations
// CHECK-NEXT: 1 at {{[0-9]+}} by 8 {{448|512}}
void ragged(double *table, const int *index, int n, int k) {
#pragma clang loop unroll(disable)
  for (int row = 0; row < n; row++)
#pragma clang loop unroll(disable) vectorize(disable)
    for (int left = 56 + (index[row] & 8); left > 0; left--)
      *table++ += k;
}
