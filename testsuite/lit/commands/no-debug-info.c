// Without debug info the binary loops are still listed and modelled.
//
// RUN: clang-19 -O1 -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json 2> %t.err | jq -c '.loops[] | [.function, .source, .roles, .factor, .cycles]' | FileCheck %s
// RUN: FileCheck %s --check-prefix=NOTE < %t.err
// RUN: loopcorr explain %t.o:total --cpu znver3 | FileCheck %s --check-prefix=TEXT

// CHECK: ["total",null,[],null,3]
// NOTE:  building with -g gives
// TEXT:  Loop 0 is at 0x{{[0-9a-f]+}} in total; its source is unknown
// TEXT:  dependency: addsd on xmm0
double total(const double *a, long n) {
  double sum = 0;
  for (long i = 0; i < n; i++)
    sum += a[i];
  return sum;
}
