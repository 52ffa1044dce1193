// The loop over columns is vectorized around a fully unrolled one, and keeps no line of its own.
// RUN: clang-19 -O3 -g -ffast-math -march=x86-64-v3 -mtune=znver1 -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json \
// RUN:   | %assert-json '[.loops[] | select(.innermost) | [.source.line, .factor]] == [[19, 8]] \
// RUN:       and [.source_loops[] | select(.source.line == 13) | .fate] == ["unrolled"]'
enum { SIZE = 40 };

float left[SIZE + 1][SIZE + 1], right[SIZE + 1][SIZE + 1], product[SIZE + 1][SIZE + 1];

static void set_element(float *element, int row, int column) {
  *element = 0;
  // This is the statement that all the instructions name.
  for (int k = 1; k <= SIZE; k++)
    *element += left[row][k] * right[k][column];
}

void multiply(void) {
  for (int row = 1; row <= SIZE; row++)
    for (int column = 1; column <= SIZE; column++)
      set_element(&product[row][column], row, column);
}
