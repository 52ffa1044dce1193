// The dearest path of this loop stands for it in a short entry, and the mean over its paths is
// lower. However much the entries overlap, that leaves an iteration its square root.
//
// RUN: clang-22 -O2 -march=x86-64-v4 -g -c %s -o %t.o
// RUN: loopcorr explain %t.o:roots --cpu icelake-server --json \
// RUN:   | %assert-json '.source_loops[0].by_trip_count | length > 4 and all(.cycles > .trip_count)'

float roots(float sum, int count) {
  for (int i = 0; i < count; i++)
    sum += __builtin_sqrtf((float)i + sum);
  return sum;
}
