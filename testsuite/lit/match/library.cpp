// A loop over iterators is the user's; one inside an algorithm is shown with the way to the user's call.
//
// RUN: clang++-19 -O2 -g -fplugin=%plugin -c %s -o %t.o
// RUN: loopcorr explain %t.o:total --cpu znver3 | FileCheck %s --check-prefix=ALGORITHM
// RUN: loopcorr explain %t.o:library.cpp:19 --cpu znver3 | FileCheck %s --check-prefix=ALGORITHM
// RUN: loopcorr explain %t.o:raise_all --cpu znver3 | FileCheck %s
// RUN: g++ -O3 -g -c %s -o %t.o
// RUN: loopcorr explain %t.o:total --cpu znver3 | FileCheck %s --check-prefix=ALGORITHM
// RUN: loopcorr explain %t.o:raise_all --cpu znver3 | FileCheck %s

#include <numeric>
#include <stdexcept>
#include <vector>

// ALGORITHM: loop at stl_numeric.h:{{[0-9]+}} in total({{.*}}), inlined at library.cpp:19
// ALGORITHM: in accumulate, inlined at library.cpp:19

double total(const std::vector<double> &values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

void raise_all(std::vector<double> &values) {
  // CHECK: the only copy of the loop at library.cpp:[[# @LINE + 1]] in raise_all(
  for (double &value : values) {
    if (value < 0)
      throw std::domain_error("negative");
    value += 1;
  }
}
