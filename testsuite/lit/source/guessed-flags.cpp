// GCC records no -D flags. Code under an #ifdef shows that its macro was defined, and the library's
// loops are statements like any other.
// RUN: g++ -O2 -g -DWIDE -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json \
// RUN:   | jq -r '.source_loops[] | "\(.source.file):\(.source.line) \(.known_by) \(.fate)"' \
// RUN:   | FileCheck %s --implicit-check-not=guessed-flags --implicit-check-not=line-table
#include <numeric>

long total(const long *values, long count) {
#if defined(NARROW)
  for (long at = 0; at < count; at += 2)
    count -= values[at];
#endif
#ifdef WIDE
  // CHECK-DAG: guessed-flags.cpp:[[@LINE+1]] statement loop
  for (long at = 0; at < count; at++)
    count -= values[at];
#endif
  // CHECK-DAG: stl_numeric.h:{{[0-9]+}} statement loop
  return std::accumulate(values, values + count, 0L);
}
