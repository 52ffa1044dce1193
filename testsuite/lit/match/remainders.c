// Remainders that are no loops: straight-line code, or a masked last iteration.
//
// DEFINE: %{remainders} = jq -c '.source_loops[].remainders[] | [.kind, .role, .max_iterations]'
// RUN: gcc -O3 -g -march=haswell -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json | %{remainders} | FileCheck %s --check-prefix=STRAIGHT
// RUN: aarch64-linux-gnu-gcc -O3 -g -march=armv8.2-a+sve -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu neoverse-v1 --json | %{remainders} | FileCheck %s --check-prefix=MASKED-256
// RUN: loopcorr loops %t.o --cpu neoverse-v2 --json | %{remainders} | FileCheck %s --check-prefix=MASKED-128

// STRAIGHT:   ["straight-line","tail",7]
// MASKED-256: ["masked","tail",7]
// MASKED-128: ["masked","tail",3]
void triple(float *restrict a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 3 * b[i];
}

// The vector loads of this one have other columns than the scalar ones.
// RUN: gcc -O3 -g -march=x86-64-v3 -ffast-math -c %s -o %t.o
// RUN: loopcorr explain %t.o:sparse_dot --cpu znver3 | FileCheck %s --check-prefix=GATHERED
// RUN: gcc -O3 -g -march=haswell -ffast-math -c %s -o %t.o
// RUN: loopcorr explain %t.o:sparse_dot --cpu znver3 | FileCheck %s --check-prefix=GATHERED
// GATHERED: a straight-line tail of up to 7 iterations
double sparse_dot(const double *a, const double *x, const int *index, long n) {
  double sum = 0;
  for (long i = 0; i < n; i++)
    sum += a[i] * x[index[i]];
  return sum;
}
