// The four selectors name the same loop, from the record alone: the source is gone.
//
// RUN: rm -rf %t && mkdir -p "%t/a:b é" && cd "%t/a:b é" && cp %s rows.c
// RUN: clang-19 -O3 -g -ffast-math -march=haswell -fplugin=%plugin -shared -fPIC rows.c -o rows.so
// RUN: rm rows.c && cd %t
// DEFINE: %{explain} = loopcorr explain --cpu znver3 "a:b é/rows.so:
// RUN: %{explain}1" | FileCheck %s --check-prefixes=CHECK,TAIL
// RUN: %{explain}rows.c:33" | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: %{explain}rows.c:34:9" | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: %{explain}dot" | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: %{explain}1" --json | jq -r '.loops[0].header' > header
// RUN: %{explain}$(cat header)" | FileCheck %s --check-prefixes=CHECK,TAIL
// RUN: %{explain}1" --json | jq -c '[.schema, .cpu, [.loops[].id], .source_loops[0].loop_ids]' | FileCheck %s --check-prefix=JSON
// RUN: %{explain}dot" --trip-count 27 | FileCheck %s --check-prefix=SHORT

// TAIL:       Loop 1 is the scalar tail of the loop at rows.c:33 in dot
// WHOLE:      The loop at rows.c:33 in dot became 2 binary loops
// CHECK:      33 | for (long i = 0; i < n; i++)
// CHECK:      id role factor cycles per source iteration limited by
// CHECK-NEXT: 0 main 16 = 4 wide x 4 4.{{[0-9]+}} 0.2{{[0-9]}}
// TAIL-NEXT:  > 1 tail 1 4.00 4.00 dependency: vfmadd231sd on xmm0
// CHECK:      The compiler vectorized it (width 4, interleave 4).
// CHECK:      Cycles are for znver3

// The selected loop comes first, then the others of its instance.
// JSON: [1,"znver3",[1,0],[0,1]]

// SHORT: With 27 iterations per entry, each takes {{[0-9.]+}} cycles; the main loop leaves 11 of them over

double dot(const double *a, const double *b, long n) {
  double sum = 0;
  // Line 33:
  for (long i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
