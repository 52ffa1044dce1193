#include <math.h>

enum { COUNT = 27, ROUNDS = 2000000 };

__attribute__((noinline)) void scale(float *restrict a, const float *restrict b, int n) {
#pragma clang loop vectorize_width(4) interleave_count(2)
  for (int i = 0; i < n; i++)
    a[i] = 3 * b[i];
}

__attribute__((noinline)) float weight(float x) {
#ifdef DIVIDE
  return 1 / (1 / (x + 3) + 2) / (x + 5);
#else
  return x / 2 + 1;
#endif
}

__attribute__((noinline)) void weigh(float *restrict a, const float *restrict b, int n) {
  for (int i = 0; i < n; i++)
    a[i] = weight(b[i]);
}

__attribute__((noinline)) void roots(float *restrict a, const float *restrict b, int n) {
  for (int i = 0; i < n; i++)
    a[i] = sqrtf(b[i]);
}

__attribute__((noinline)) void add(float *restrict a, const float *restrict b, int n) {
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

int main(int argc, char **argv) {
  static float a[COUNT], b[COUNT];
  (void)argv;
  for (int round = 0; round < ROUNDS; round++) {
    scale(a, b, COUNT + 1 - argc);
    weigh(b, a, COUNT + 1 - argc);
    roots(b, a, COUNT + 1 - argc);
    a[0] = 0;
  }
  return 0;
}
