// Trip counts that the loop statement does not show.
// RUN: clang-19 -O3 -g -march=x86-64-v3 -shared -fPIC %s -o %t.wide.so
// RUN: clang-19 -O2 -g -fno-vectorize -shared -fPIC %s -o %t.scalar.so
// RUN: loopcorr diff %t.scalar.so %t.wide.so --cpu znver3 --json > %t.json

// Inlining fixes the count, which a main loop and a tail then share.
// RUN: loopcorr loops %t.wide.so --cpu znver3 --json \
// RUN:   | %assert-json '.source_loops[] | select(.function == "add_rows") | select(.loop_ids[1]) \
// RUN:       | .constant_trip_count and .modelled_trip_count == 1004'
static inline void add(float *sum, const float *row, int n) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < n; i++)
    sum[i] += row[i];
}

void add_rows(float *sum, const float *row) {
  add(sum, row, 1004);
}

// The vector loop needs 32 elements, and a row has 12.
// RUN: %assert-json '.loops[] | select(.function == "scale_rows" and .trip_count) \
// RUN:   | .trip_count == 12 and .ratio > 0.7 and (.doubt | contains("of 12 elements"))' %t.json
// RUN: loopcorr diff %t.scalar.so %t.wide.so --cpu znver3 --json --trip-count 5 \
// RUN:   | %assert-json '[.loops[] | select(.function == "scale_rows") | .trip_count | values] == [5]'
void scale_rows(float (*restrict to)[12], const float (*restrict from)[12], int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[i][j] = 3 * from[i][j];
}

// A window that moves on by four is no row.
// RUN: %assert-json '[.loops[] | select(.function == "decimate") | .trip_count] == [null, null]' %t.json
void decimate(int *restrict to, const int *from, const int *taps, long n) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      to[i] += from[4 * i + j] * taps[j];
}

// Nor does a triangular nest walk rows of two.
// RUN: %assert-json '[.loops[] | select(.function == "triangle") | .trip_count] == [null, null]' %t.json
void triangle(int *restrict to, const int *from, long n) {
  for (long i = 0; i < n; i += 2)
    for (long j = i; j < n; j++)
      to[j] += from[j];
}
