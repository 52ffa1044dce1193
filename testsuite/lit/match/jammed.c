// GCC unrolls the outer loop by two and jams the inner ones. Its counter then only counts down.
// RUN: gcc -O3 -g -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json \
// RUN:   | %assert-json '[.loops[] | select(.innermost | not) | .factor] == [2]'
double levels[1024], decay[1024];

void fade(void) {
  for (long step = 0; step < 5000; step++)
    for (long at = 0; at < 1024; at++)
      levels[at] *= decay[at];
}
