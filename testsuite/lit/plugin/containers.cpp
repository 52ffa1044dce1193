// C++: containers, iterators, accessors, lambdas and templates. A header's loops are recorded only
// if the unit has code for them.
// RUN: for version in 14 22; do \
// RUN:   clang++-$version -std=c++17 -g -fplugin=%plugin -c %s -o %t.o && \
// RUN:   %tools/dump-catalog %t.o containers.cpp > %t.txt && \
// RUN:   FileCheck %s --match-full-lines < %t.txt && \
// RUN:   FileCheck %s --check-prefix=HEADER --implicit-check-not='loop stl_' < %t.txt || exit 1; done
#include <array>
#include <numeric>
#include <vector>

struct Matrix {
  double *cells;
  long columns;
  double &operator()(long row, long column) const {
    return cells[row * columns + column];
  }
};

void library(std::vector<double> &a, const std::vector<float> &b, std::array<int, 64> &c) {
  // CHECK: loop containers.cpp:[[@LINE+1]] step=1 =a[8] b[8]
  for (std::size_t i = 0; i < a.size(); ++i)
    a[i] = b[2 * i];
  // CHECK-NEXT: loop containers.cpp:[[@LINE+1]] step=2 =it[16]
  for (auto it = a.begin(); it != a.end(); it += 2)
    *it = 1;
  // CHECK-NEXT: loop containers.cpp:[[@LINE+1]] step=1 trips=64 c[4] =c[4]
  for (int &element : c)
    element *= 2;
}

int bindings(const std::vector<std::pair<int, int>> &pairs) {
  int sum = 0;
  // CHECK-NEXT: loop containers.cpp:[[@LINE+1]] step=1
  for (auto [key, value] : pairs)
    sum += key * value;
  return sum;
}

// CHECK-NEXT: loop containers.cpp:[[@LINE+4]] step=1 a[unknown] =a[unknown]
// CHECK-NEXT: instantiation step=1 a[2] =a[2]
// CHECK-NEXT: instantiation step=1 a[8] =a[8]
template <class T> void twice(T *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}

double user(Matrix &m, short *s, const std::vector<double> &a, int n) {
  auto transpose = [&] {
    // CHECK-NEXT: loop containers.cpp:[[@LINE+1]] step=1 =m[8] m[variable]
    for (int i = 0; i < n; i++)
      m(0, i) = m(i, 0);
  };
  transpose();
  twice(s, n);
  twice(m.cells, n);
  // HEADER: loop stl_numeric.h:
  // HEADER-NEXT: instantiation step=1 __first[8]
  return std::accumulate(a.begin(), a.end(), 0.0);
}
