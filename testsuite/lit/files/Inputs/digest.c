#include "halve.h"

__attribute__((noinline)) long digest(long n, const long *keys, double *values) {
  long hash = 0;
  for (long i = 0; i < n; i++)
    hash = hash * 33 ^ keys[i];
  halve(n, values);
  return hash;
}

// When the linker drops this function, its line rows at address 0 reach over the live code.
#define TEN(x) x x x x x x x x x x
volatile long sink;
void unused(void) {
  TEN(TEN(TEN(sink += 3;)))
}
