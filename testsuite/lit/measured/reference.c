// A loop over time steps has no counter, so a short kernel is counted against a long one beside it.
//
// RUN: rm -rf %t && mkdir %t && cd %t && clang-19 -O1 -g %s -o steps
// RUN: loopcorr record -q --thorough -- ./steps
// RUN: loopcorr loops steps --profile loopcorr.profile --cpu znver3 --json > loops.json

enum { SHORT = 2000, LONG = 80000 };
volatile double now, state;

// RUN: %assert-json '.source_loops[] | select(.source.line == %(line+3)) \
// RUN:   | .iterations / 1000 / 2000 | . > 0.7 and . < 1.3' loops.json
__attribute__((noinline)) void settle(void) {
  for (int at = 0; at < SHORT; at++)
    state = 1 / (2 + 1 / (2 + state));
}

__attribute__((noinline)) void advance(void) {
  for (int at = 0; at < LONG; at++)
    state = 1 / (2 + state);
}

int main(void) {
  while (now < 1000) {
    settle();
    advance();
    now += 1;
  }
  return 0;
}
