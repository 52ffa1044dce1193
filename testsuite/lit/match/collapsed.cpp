// The vector loop of a collapsed nest counts by the inner statement, and its tail by the outer.
// RUN: clang++-19 -O3 -g -march=znver3 -fopenmp -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 | FileCheck %s

struct Grid {
  double *cells;
  unsigned long width;
};

static double &at(const Grid &grid, unsigned long x, unsigned long y) {
  return grid.cells[x + y * grid.width];
}

void copy_both(int width, int height, Grid &a, Grid &b, Grid &c, Grid &d) {
  // CHECK:      collapsed.cpp:[[# @LINE + 5]] in copy_both{{.*}}: collapsed
  // CHECK-NEXT: main 2
  // CHECK-NEXT: tail 1
  // CHECK-NEXT: collapsed.cpp:[[# @LINE + 3]] in {{.*}} was collapsed with
#pragma omp parallel for simd collapse(2)
  for (int y = 1; y < height + 2; y++)
    for (int x = 1; x < width + 2; x++) {
      at(a, x, y) = at(b, x, y);
      at(c, x, y) = at(d, x, y);
    }
}

// The inner statement's operations are evidence for the factor.
// RUN: loopcorr explain %t.o:collapsed.cpp:%(line+5) --cpu znver3 --debug=match 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FACTOR
// FACTOR: factor 2: {{[1-9][0-9]}} of {{[0-9]+}} source operations are done for 2 iterations
void expand(int width, int height, Grid &a, Grid &b, Grid &c, Grid &d) {
#pragma omp parallel for simd collapse(2)
  for (int y = 1; y < height + 2; y++)
    for (int x = 1; x < width + 2; x++) {
      double in = at(b, x, y) * (at(c, x, y) + at(c, x, y + 1));
      double out = at(b, x + 1, y) * at(c, x + 1, y);
      at(a, x, y) = at(d, x, y) / (at(d, x, y) + in - out);
    }
}
