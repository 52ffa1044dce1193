// A store to a new line takes a cycle on a Zen 5, also in a short entry. It was timed at 1.05.
//
// RUN: clang-19 -O3 -g -march=x86-64-v3 -fno-vectorize -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver5 --trip-count 320 --json \
// RUN:   | %assert-json '.source_loops[0].cycles_per_source_iteration | . > 0.95 and . < 1.15'

void update(double *lines, long count) {
  for (long at = 0; at < count; at++)
    lines[8 * at] += 1;
}
