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
