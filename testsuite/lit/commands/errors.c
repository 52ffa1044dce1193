// Bad input exits with 2 and one line that names the cause and the way out.
//
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s sum.c && clang-19 -O1 -g -shared sum.c -o sum.so
// DEFINE: %{refused} = bash -c '"$@" 2>&1; echo "status $?"' - loopcorr
// RUN: { %{refused} loops missing; \
// RUN:   %{refused} loops sum.c; \
// RUN:   %{refused} loops sum.so --cpu znver33; \
// RUN:   %{refused} loops sum.so --trip-count -4; \
// RUN:   %{refused} explain sum.so; \
// RUN:   %{refused} explain sum.so:31; \
// RUN:   %{refused} explain sum.so:sum.c:2; \
// RUN:   %{refused} explain sum.so:sun.c:31; \
// RUN:   %{refused} explain sum.so:totl; \
// RUN:   %{refused} explain sum.so:0x1; \
// RUN:   %{refused} explian; } | paste - - | FileCheck %s --implicit-check-not=status

// CHECK: missing{{.*}} status 2
// CHECK: sum.c{{.*}}ELF{{.*}} status 2
// CHECK: znver33{{.*}}znver3{{.*}} status 2
// CHECK: --trip-count takes a whole number{{.*}} status 2
// CHECK: is not MODULE:SELECTOR{{.*}} status 2
// CHECK: no loop 31: its ids run from 0 to 0; to select by line, write sum.so:FILE:31 status 2
// CHECK: no loop at sum.c:2; the nearest is sum.c:31 status 2
// CHECK: no code from a file sun.c; the closest name is sum.c status 2
// CHECK: no function 'totl'; the closest name with loops is 'total' status 2
// CHECK: the nearest is loop 0 at 0x{{[0-9a-f]+}} status 2
// CHECK: the closest is 'explain'{{.*}} status 2

long total(const long *a, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++)
    sum += a[i];
  return sum;
}
