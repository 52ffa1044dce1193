// The new build's chain has one more multiplication. A flag that drops the needless additions brings
// it down to the base's cycles, but drops them from the base too, so it proves nothing.
//
// RUN: loopcorr triage %s --base 'gcc -O2' --new 'gcc -O2 -DSQUARE' --cpu znver3 --by-model \
// RUN:   --rounds 2 --no-pass -q | FileCheck %s
// CHECK: cause dependency-chain, by its code; no experiment confirmed it
// CHECK: new -fassociative-math
// CHECK-NEXT: ratio 1.{{[4-6].}} -> 1.0{{.}}: moves both builds

double in[512];

__attribute__((noinline)) double sum(void) {
  double total = 0;
  for (int i = 0; i < 512; i++) {
    total = total + in[i] + 0.0;
#ifdef SQUARE
    total *= total;
#endif
  }
  return total;
}

int main(void) {
  for (int calls = 0; calls < 20000; calls++)
    in[0] = sum();
}
