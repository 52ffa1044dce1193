// An atomic update of a double becomes a loop that retries it. That is no copy of the loop around it.
//
// RUN: clang-19 -O2 -fno-unroll-loops -g -fopenmp -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json | %assert-json '.source_loops \
// RUN:   | map([.source.line, (.loop_ids | length)]) == [[12, 1], [14, 1], [16, 1]]'
//
// A replay takes it to succeed.
// RUN: clang-19 -O2 -fno-unroll-loops -fopenmp -shared -fpic -nostdlib %s -o %t.so
// RUN: %tools/replay trips %t.so 0 spread | grep -x 'spread: 64'

void spread(double *table, const int *index, int count) {
  for (int at = 0; at < count; at++) {
#pragma omp atomic
    table[index[at]] += 0.5;
#pragma omp atomic
    table[at] -= 0.5;
  }
}
